import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { judgeClaims } from '../engine/judge/claims.ts';
import { planWith } from '../engine/scenario/testing/scenarios.ts';
import { BUILT_INS } from '../experiments/index.ts';
import { readManifest } from '../runner/folder/manifest.ts';
import { readRuns } from '../runner/folder/runs.ts';
import { ROOT, scratch, spawned } from './testing/command.ts';
import { csv, csvFiles, manifestIn } from './testing/folders.ts';

const REFERENCE = join(ROOT, 'results/reference');
const STALE = 'If the change is meant, run: npm run reference';
/** These take most of the time of a whole run, so only their first run is repeated. */
const HEAVY = ['retry-storm', 'aws-backoff', 'retry-strategies'];
const LIGHT = BUILT_INS.map(({ name }) => name).filter((name) => !HEAVY.includes(name));

async function run(...args) {
  const out = scratch();
  const { status, stderr } = await spawned(['run', ...args, '--no-figures', '--workers', '1', '--out', out]);
  expect(status, stderr).toBe(0);
  return out;
}

function verdictsIn(dir, names) {
  return csv(dir, 'claims.csv')
    .filter(({ experiment }) => names.includes(experiment))
    .map(({ experiment, claim, verdict }) => [experiment, claim, verdict]);
}

test('the virtual rows of results/reference still come out the same', async () => {
  const out = await run(...LIGHT);
  const [kept, made] = [csvFiles(REFERENCE), csvFiles(out)];
  const isLight = (file) => LIGHT.includes(dirname(file));
  const files = Object.keys(kept).filter(isLight);
  expect(Object.keys(made).filter(isLight), STALE).toEqual(files);
  for (const name of files) {
    const virtual = kept[name].split('\n').filter((line) => line.split(',')[2] !== 'real');
    const lines = made[name].split('\n');
    const at = virtual.findIndex((line, index) => line !== lines[index]);
    expect(lines[at], `${name}. ${STALE}`).toBe(virtual[at]);
    expect(lines, `${name}. ${STALE}`).toHaveLength(virtual.length);
  }
  expect(verdictsIn(out, LIGHT), STALE).toEqual(verdictsIn(REFERENCE, LIGHT));
});

test('so does the first run of each heavy experiment', async () => {
  const out = await run(...HEAVY, '--runs', '1');
  const kept = csvFiles(REFERENCE);
  const files = Object.keys(csvFiles(out));
  expect(
    files.filter((name) => !(name in kept)),
    STALE,
  ).toEqual(['aws-backoff/attempts.csv', 'retry-strategies/attempts.csv']);
  for (const name of files.filter((each) => /(runs|classes)\.csv$/.test(each)))
    expect(csv(out, name), `${name}. ${STALE}`).toEqual(
      csv(REFERENCE, name).filter((row) => row.run === '1'),
    );
});

test.each(HEAVY)(
  '%s is the scenario that was run, and its kept rows give its kept verdicts',
  async (name) => {
    const plan = await planWith(BUILT_INS.find((each) => each.name === name));
    const record = (await readManifest(REFERENCE)).experiments.find((each) => each.name === name);
    expect(plan.resolved, STALE).toMatchObject(
      manifestIn(REFERENCE).experiments.find((each) => each.name === name).scenario,
    );
    const verdicts = judgeClaims(plan, await readRuns(REFERENCE, record)).map(({ verdict }) => verdict);
    expect(verdicts, STALE).toEqual(verdictsIn(REFERENCE, [name]).map(([, , verdict]) => verdict));
  },
);

test('its page links only to files that are kept', () => {
  const page = readFileSync(join(REFERENCE, 'index.html'), 'utf8');
  const links = [...page.matchAll(/<a href="([^"#:]+)"/g)].map(([, path]) => path);
  expect(links).toContain('gate/attempts.csv');
  expect(links.filter((path) => !existsSync(join(REFERENCE, path)))).toEqual([]);
});
