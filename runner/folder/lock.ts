import { mkdir, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../../lib/input/errors.ts';

const heldHere = new Set<string>();

/**
 * Makes this process the only writer, until it calls the result or dies. The lock is a folder holding one
 * file named after its owner: a rename takes it atomically, and only a dead owner's file is ever removed.
 */
export async function lock(workDir: string): Promise<() => Promise<void>> {
  const [held, mine, me] = [join(workDir, 'lock'), join(workDir, `lock-${process.pid}`), String(process.pid)];
  const refuse = (owner: string): InputError =>
    new InputError(
      `Another run (process ${owner}) is writing to ${dirname(workDir)}. If there is no such run, delete ${held}.`,
    );
  const owners = (): Promise<string[]> => readdir(held).catch(() => []);

  for (const owner of await owners()) {
    if (owner === me ? heldHere.has(held) : isAlive(Number(owner))) throw refuse(owner);
    await rm(join(held, owner), { force: true });
  }
  await removeIfEmpty(held);
  await mkdir(mine, { recursive: true });
  await writeFile(join(mine, me), '');
  await rename(mine, held).catch(async (error) => {
    await rm(mine, { recursive: true, force: true });
    const [owner] = await owners();
    throw owner ? refuse(owner) : error;
  });
  heldHere.add(held);

  return async () => {
    await rm(join(held, me), { force: true });
    heldHere.delete(held);
    await removeIfEmpty(held);
    await removeIfEmpty(workDir);
  };
}

export function removeIfEmpty(dir: string): Promise<void> {
  return rmdir(dir).catch(() => {});
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
