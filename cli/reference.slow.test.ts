import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch, tidegauge } from './testing/command.ts';
import { csv, csvFiles } from './testing/folders.ts';

const REFERENCE = join(ROOT, 'results/reference');

test('the virtual rows of results/reference still come out the same', { timeout: 600_000 }, async () => {
  const out = scratch();
  const { status, stderr } = await tidegauge(['run', '--no-figures', '--out', out]);
  expect(status, stderr).toBe(0);
  const [kept, made] = [csvFiles(REFERENCE), csvFiles(out)];
  const stale = 'If the change is meant, run: npm run reference';

  expect(
    Object.keys(made).filter((name) => !(name in kept)),
    stale,
  ).toEqual(['aws-backoff/attempts.csv', 'retry-strategies/attempts.csv']);
  for (const name of Object.keys(kept).filter((each) => each !== 'claims.csv')) {
    const virtual = kept[name].split('\n').filter((line) => line.split(',')[2] !== 'real');
    const lines = made[name].split('\n');
    const at = virtual.findIndex((line, index) => line !== lines[index]);
    expect(lines[at], `${name}. ${stale}`).toBe(virtual[at]);
    expect(lines, `${name}. ${stale}`).toHaveLength(virtual.length);
  }
  const verdicts = (dir) =>
    csv(dir, 'claims.csv').map(({ experiment, claim, verdict }) => [experiment, claim, verdict]);
  expect(verdicts(out), stale).toEqual(verdicts(REFERENCE));
});

test('its page links only to files that are kept', () => {
  const page = readFileSync(join(REFERENCE, 'index.html'), 'utf8');
  const links = [...page.matchAll(/<a href="([^"#:]+)"/g)].map(([, path]) => path);
  expect(links).toContain('gate/attempts.csv');
  expect(links.filter((path) => !existsSync(join(REFERENCE, path)))).toEqual([]);
});
