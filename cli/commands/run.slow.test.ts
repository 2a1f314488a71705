import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, spawned } from '../testing/command.ts';
import { csv, csvFiles, manifestIn } from '../testing/folders.ts';
import { FLAKY, run } from '../testing/runs.ts';

test('writes the same bytes on any number of workers, and others for another seed', async () => {
  const cwd = scratch({ 'flaky.yaml': FLAKY });
  await run(cwd, 'flaky.yaml', 'gate', '--workers', '1', '--out', 'one');
  await run(cwd, 'flaky.yaml', 'gate', '--workers', '3', '--out', 'three');
  await run(cwd, 'flaky.yaml', '--seed', '2', '--out', 'other');
  const [one, three, other] = ['one', 'three', 'other'].map((name) => csvFiles(join(cwd, name)));
  expect(Object.keys(one)).toHaveLength(9);
  expect(three).toEqual(one);
  expect(other['flaky/attempts.csv']).not.toEqual(one['flaky/attempts.csv']);
});

test('on both clocks, measures the short arms and names those it left out', async () => {
  const cwd = scratch();
  const { stdout } = await run(
    cwd,
    'triage',
    '--clock',
    'both',
    '--runs',
    '5',
    '--real-runs',
    '2',
    '--real-under',
    '1s',
    '--out',
    'o',
  );
  expect(csv(cwd, 'o/triage/runs.csv').filter(({ clock }) => clock === 'real')).toMatchObject([
    { arm: 'triage', run: '1', requests: '1' },
    { arm: 'triage', run: '2', requests: '1' },
  ]);
  expect(stdout).toMatch(/Left out of the real runs, being over 1 s: "retry-all" takes 6.2 s/);
  expect(manifestIn(join(cwd, 'o')).overhead.medianMs).toBeGreaterThan(0);
  expect(stdout).toContain('include the harness and loopback');
});

test('on the real clock, says how long it will take and makes every run', async () => {
  const cwd = scratch({ 'flaky.yaml': FLAKY });
  const { stderr } = await run(cwd, 'flaky.yaml', '--clock', 'real', '--runs', '2', '--out', 'o');
  expect(stderr).toMatch(/Making 4 runs on the real clock.*should take about \d+ s/);
  expect(csv(cwd, 'o/flaky/runs.csv').map(({ clock }) => clock)).toEqual(Array(4).fill('real'));
});

test('warns when a blocked event loop spoils a real run', async () => {
  const client = `export default () => async () => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
      return 'text';
    };`;
  const scenario =
    'workload: { classes: { a: { herd: 1 }, b: { herd: 1, from: 50ms } } }\narms: { a: { client: ./block.mjs } }';
  const cwd = scratch({ 'block.mjs': client, 's.yaml': scenario });
  const { stderr } = await run(cwd, 's.yaml', '--clock', 'real', '--runs', '1');
  expect(stderr.replaceAll('\n  ', ' ')).toMatch(/Event-loop lag of up to .* spoiled real run 1 of "a"/);
});

test('keeps what a scenario logs out of its JSON', async () => {
  const cwd = scratch({
    's.mjs': "console.log('hello'); export default { workload: { herd: 1 }, arms: { a: {} } };",
  });
  const { stdout, stderr } = await spawned(['run', 's.mjs', '--json', '--no-figures'], { cwd });
  expect(JSON.parse(stdout).passed).toBe(true);
  expect(stderr).toContain('hello');
});
