import { beforeAll, describe, expect, test } from 'vitest';
import { THREE_ARMS } from '../../tools/compare/testing/scenario.ts';
import { scratch, tidegauge } from '../testing/command.ts';

describe('the command', () => {
  const cwd = scratch({ 's.json': JSON.stringify(THREE_ARMS) });
  const compare = (...args) => tidegauge(['compare', ...args], { cwd });
  beforeAll(async () => {
    const run = (...args) =>
      tidegauge(['run', 's.json', '--no-figures', '--workers', '1', '--out', ...args], { cwd });
    await Promise.all([run('base'), run('new', '--set', 'arms.gated.gate=1', '--set', 'arms.bare=null')]);
  });

  test('exits 1 on a regression, and says what changed and what it left out', async () => {
    const { status, stdout, stderr } = await compare('base', 'new');
    expect(status).toBe(1);
    expect(stdout).toContain('s: means of 30 paired runs (simulated)\n  Changed arms.gated.gate: 4 → 1\n');
    expect(stdout).toMatch(/^gated.*\n(.*\n)* {2}latency, p95 .*% +REGRESSION/m);
    expect(stdout).not.toContain('retrying');
    expect(stderr).toContain('Only in base, so not compared: arm bare of s.');
  });

  test('takes a threshold and a metric, and prints JSON', async () => {
    const { status, stdout } = await compare(
      'base',
      'new',
      '--metric',
      'wall_ms',
      '--threshold',
      '900%',
      '--json',
    );
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      passed: true,
      threshold: 9,
      changes: [{ experiment: 's', path: 'arms.gated.gate', before: 4, after: 1 }],
      comparisons: [
        { arm: 'retrying', metric: 'wall_ms', difference: 0, verdict: 'no-difference-detected' },
        { arm: 'gated', metric: 'wall_ms', verdict: 'worse', regression: false },
      ],
    });
  });

  test('exits 2 if a folder holds no results', async () => {
    const { status, stdout, stderr } = await compare('base', 'none');
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain('none is not a result folder');
  });
});
