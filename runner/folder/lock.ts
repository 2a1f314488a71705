import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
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
  await makeFolder(mine, dirname(workDir));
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

/**
 * Makes a folder and those above it, and says whether it is new. Node's own recursive `mkdir` reports a
 * read-only place as ENOENT. A refusal names the folder `shown`.
 */
export async function makeFolder(dir: string, shown = dir): Promise<boolean> {
  if (!existsSync(dirname(dir))) await makeFolder(dirname(dir), shown);
  try {
    await mkdir(dir);
    return true;
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST') return false;
    if (!['EACCES', 'EPERM', 'EROFS'].includes(code)) throw error;
    throw new InputError(
      `Cannot write the results to ${shown}: ${resolve(dirname(dir))} is read-only (${code}). Name another folder with --out.`,
    );
  }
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
