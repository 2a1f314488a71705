import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch, start } from './testing/command.ts';
import { manifestIn } from './testing/folders.ts';

test('a reader that leaves early does not stop a run from being saved', async () => {
  const cwd = scratch();
  const { child, done } = start(['run', 'streaming', '--no-figures', '--workers', '1', '--out', 'o'], {
    cwd,
  });
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await done).status).toBe(0);
  expect(manifestIn(join(cwd, 'o')).finished).toBe(true);
});

test.skipIf(!existsSync('/dev/full'))('a result that cannot be written is an error', () => {
  const full = openSync('/dev/full', 'w');
  const options = { stdio: ['ignore', full, 'pipe'], encoding: 'utf8' };
  const { status, stderr } = spawnSync(process.execPath, [join(ROOT, 'cli/tidegauge.js'), 'list'], options);
  closeSync(full);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: ENOSPC/)]);
});
