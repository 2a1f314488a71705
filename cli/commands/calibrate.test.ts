import { once } from 'node:events';
import { expect, test } from 'vitest';
import { start, tidegauge } from '../testing/command.ts';

test('Ctrl-C ends it with 130 and no half result', async () => {
  const { child, done } = start(['calibrate', '--json']);
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect(await done).toMatchObject({
    status: 130,
    stdout: '',
    stderr: expect.stringMatching(/Interrupted.\n$/),
  });
}, 60_000);

test('a bad number of runs is refused', async () => {
  const { status, stderr } = await tidegauge(['calibrate', '--runs', '0']);
  expect(status).toBe(2);
  expect(stderr).toContain('from 1 to 100');
}, 60_000);
