import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { evaluate } from '../engine/evaluate.ts';
import { runsOf } from '../engine/executor.ts';
import { judgeClaims } from '../engine/judge/claims.ts';
import { isAt } from '../engine/results/point.ts';
import { tableLines } from '../engine/results/table-text.ts';
import { inMemory, planWith } from '../engine/scenario/testing/scenarios.ts';
import { BUILT_INS } from '../experiments/index.ts';
import { readManifest } from '../runner/folder/manifest.ts';
import { readRuns } from '../runner/folder/runs.ts';
import { ROOT, scratch, spawned } from './testing/command.ts';
import { csv, csvFiles, manifestIn } from './testing/folders.ts';

const REFERENCE = join(ROOT, 'results/reference');
const STALE = 'If the change is meant, run: npm run reference';
/** These take most of the time of a whole run, so only a sample of their runs is repeated. */
const HEAVY = [
  'retry-storm',
  'aws-backoff',
  'retry-strategies',
  'failover',
  'hedging',
  'fleet',
  'self-hosted',
];
const LIGHT = BUILT_INS.map(({ name }) => name).filter((name) => !HEAVY.includes(name));

function verdictsIn(dir, names) {
  return csv(dir, 'claims.csv')
    .filter(({ experiment }) => names.includes(experiment))
    .map(({ experiment, claim, verdict }) => [experiment, claim, verdict]);
}

test('the virtual rows of results/reference still come out the same', async () => {
  const out = scratch();
  const { status, stderr } = await spawned(['run', ...LIGHT, '--no-figures', '--workers', '1', '--out', out]);
  expect(status, stderr).toBe(0);
  const [kept, made] = [csvFiles(REFERENCE), csvFiles(out)];
  const isLight = (file) => LIGHT.includes(dirname(file));
  const files = Object.keys(kept).filter(isLight);
  const isDue = (file) => isLight(file) && (file in kept || !/(attempts|pending)\.csv$/.test(file));
  expect(Object.keys(made).filter(isDue), STALE).toEqual(files);
  for (const name of files) {
    const virtual = kept[name].split('\n').filter((line) => line.split(',')[2] !== 'real');
    const lines = made[name].split('\n');
    const at = virtual.findIndex((line, index) => line !== lines[index]);
    expect(lines[at], `${name}. ${STALE}`).toBe(virtual[at]);
    expect(lines, `${name}. ${STALE}`).toHaveLength(virtual.length);
  }
  expect(verdictsIn(out, LIGHT), STALE).toEqual(verdictsIn(REFERENCE, LIGHT));
});

describe.each(HEAVY)('%s', (name) => {
  const recordIn = ({ experiments }) => experiments.find((each) => each.name === name);
  let [plan, kept] = [];
  beforeAll(async () => {
    plan = await planWith(BUILT_INS.find((each) => each.name === name));
    kept = await readRuns(REFERENCE, recordIn(await readManifest(REFERENCE)));
  });

  test('is the scenario that was run, and its kept rows give its kept verdicts', () => {
    expect(plan.resolved, STALE).toMatchObject(recordIn(manifestIn(REFERENCE)).scenario);
    const verdicts = judgeClaims(plan, kept).map(({ verdict }) => verdict);
    expect(verdicts, STALE).toEqual(verdictsIn(REFERENCE, [name]).map(([, , verdict]) => verdict));
  });

  test('gives the same first run of each arm, at its first sweep point', async () => {
    const isFirst = ({ point }) => isAt(point, plan.cells[0].point);
    const firstRuns = plan.cells.filter(isFirst).flatMap((cell) => runsOf(cell, 'virtual', 1));
    const made = await evaluate(plan, inMemory, firstRuns);
    for (const table of ['runs', 'classes']) {
      const rows = kept[table].filter((row) => row.run === 1 && isFirst(row));
      expect(tableLines(table, name, made[table]), STALE).toBe(tableLines(table, name, rows));
    }
  });
});

test('it keeps the tables of the heavy experiments, but for their attempts', () => {
  const tables = HEAVY.flatMap((name) =>
    ['runs', 'summary', 'comparison'].map((table) => `${name}/${table}.csv`),
  );
  expect(tables.filter((file) => !existsSync(join(REFERENCE, file)))).toEqual([]);
});

test('its page carries every figure and table that is not kept, but for the attempts and the playground', () => {
  const page = readFileSync(join(REFERENCE, 'index.html'), 'utf8');
  const links = [...page.matchAll(/<a href="([^"#:]+)"([^>]*)>/g)];
  expect(links.map(([, path]) => path)).toContain('gate/attempts.csv');
  // The page makes a PNG from the SVG that it carries.
  const needed = links.filter(
    ([, path, rest]) => !rest.includes('data-gzip') && !/\.png$|attempts\.csv$/.test(path),
  );
  expect(needed.map(([, path]) => path).filter((path) => !existsSync(join(REFERENCE, path)))).toEqual([]);
});

test('it is under 8 MB', () => {
  const files = readdirSync(REFERENCE, { recursive: true }).map((name) => statSync(join(REFERENCE, name)));
  expect(files.reduce((sum, { size }) => sum + size, 0)).toBeLessThan(8e6);
});
