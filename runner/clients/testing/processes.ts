import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, vi } from 'vitest';

/** A killed orphan stays a zombie where nothing reaps it, as in some containers. */
function isAlive(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return process.platform !== 'linux' && spawnSync('kill', ['-0', pid]).status === 0;
  }
}

/** `file` lists process ids. */
export async function expectAllGone(file) {
  const pids = readFileSync(file, 'utf8').trim().split(/\s+/);
  expect(pids.length).toBeGreaterThanOrEqual(2);
  await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), 10_000);
}
