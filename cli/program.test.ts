import { expect, test } from 'vitest';
import { PACKAGE } from '../runner/package.ts';
import { scratch, tidegauge } from './testing/command.ts';

test("the help lists every command, and a command's help its own flags", async () => {
  const { status, stdout } = await tidegauge(['--help']);
  expect(status).toBe(0);
  for (const name of ['list', 'run', 'init', 'compare', 'report', 'explain', 'serve', 'probe', 'calibrate'])
    expect(stdout).toContain(`\n  ${name} [options]`);
  const own = await tidegauge(['compare', '--help']);
  expect(own.stdout).toContain('--threshold <share>');
  expect(await tidegauge(['help', 'compare'])).toEqual(own);
});

test('the version is a result, and a missing or mistyped command is bad input', async () => {
  expect(await tidegauge(['--version'])).toEqual({ status: 0, stdout: `${PACKAGE.version}\n`, stderr: '' });
  expect(await tidegauge([])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('Usage:'),
  });
  expect(await tidegauge(['compair'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('compare'),
  });
});

test('a call leaves nothing to the next one, or to the process', async () => {
  const cwd = scratch({
    's.yaml': 'runs: 1\nworkload: { herd: 1 }\narms: { a: {} }\nexpect: [{ metric: completed, min: 2 }]',
  });
  const run = (...flags) => tidegauge(['run', 's.yaml', '--no-figures', '--workers', '1', ...flags], { cwd });
  const listeners = process.listenerCount('SIGINT');
  expect((await run('--set', 'workload.herd=2', '--json')).status).toBe(0);
  expect(await run()).toMatchObject({ status: 1, stdout: expect.stringContaining('Failed: ') });
  expect([process.exitCode, process.listenerCount('SIGINT')]).toEqual([undefined, listeners]);
});
