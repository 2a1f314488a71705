import { once } from 'node:events';
import { expect, test } from 'vitest';
import { start } from '../testing/command.ts';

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
