import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GATE } from '../../tools/tune/testing/search.ts';
import { scratch, tidegauge } from '../testing/command.ts';
import { csv } from '../testing/folders.ts';

const NAME = '=<b>ours</b>';
const SCENARIO = {
  ...GATE,
  provider: { faults: [{ status: 500, rate: 0.1 }], apiKey: 'sk-secret' },
  workload: { trace: { file: 'log.csv' } },
  arms: { other: { gate: 1 }, [NAME]: { gate: 12, retry: { attempts: 20, base: '1ms' } } },
  tune: { vary: { [`arms.${NAME}.gate`]: { min: 1, max: 12 } }, minimize: `arms.${NAME}.gate` },
};
// Stamps in whole seconds would be spread over their second.
const LOG = `timestamp\n${'2026-01-05T09:00:00.001Z\n'.repeat(12)}`;

test('tune writes a scenario that runs as it is, and gives one answer on any threads and after a resume', async () => {
  const cwd = scratch({ 's.json': JSON.stringify(SCENARIO), 'log.csv': LOG });
  const tune = (...flags) =>
    tidegauge(['tune', 's.json', '--budget', '90', '--workers', '1', '--out', 'a/b', ...flags], { cwd });
  const first = await tune('--json');
  expect(first.status).toBe(0);
  expect(JSON.parse(first.stdout)).toMatchObject({ feasible: true, best: { [`arms.${NAME}.gate`]: 4 } });
  expect(csv(cwd, 'a/b/candidates.csv').filter(({ standing }) => standing === 'best')).toHaveLength(1);
  const page = readFileSync(join(cwd, 'a/b/index.html'), 'utf8');
  expect(page.match(/<svg/g)).toHaveLength(2);
  expect(page).not.toContain('<b>');
  expect(readFileSync(join(cwd, 'a/b/best.yaml'), 'utf8')).not.toContain('sk-secret');
  expect((await tidegauge(['run', 'a/b/best.yaml', '--no-figures', '--out', 'r'], { cwd })).status).toBe(0);

  expect((await tune()).stderr).toMatch(/already has files/);
  expect((await tune('--resume', '--seed', '2')).stderr).toMatch(/cannot be resumed.*seed: 1 → 2/s);
  expect((await tune('--json', '--resume')).stdout).toBe(first.stdout);
  expect((await tune('--json', '--force', '--workers', '2')).stdout).toBe(first.stdout);
  expect((await tune('--markdown', '--resume')).stdout).toMatch(/^\| gate \| 4 at once \| 12 \|/m);
  expect((await tune('--force', '--set', 'expect.1.max=1ms')).status).toBe(1);
});

test('tune replaces no file that it did not write, and run ignores the tune block', async () => {
  const cwd = scratch({ 's.json': JSON.stringify(GATE), 'index.html': 'mine' });
  const { status, stderr } = await tidegauge(['tune', 's.json', '--out', '.', '--force'], { cwd });
  expect([status, readFileSync(join(cwd, 'index.html'), 'utf8')]).toEqual([2, 'mine']);
  expect(stderr).toMatch(/in the way/);
  expect((await tidegauge(['run', 's.json', '--no-figures', '--out', 'r'], { cwd })).status).toBe(0);
});
