import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import type { Command } from '../../../engine/scenario/client-shape.ts';
import { MEMORY_ORIGIN } from '../../../mock-provider/transports/memory-fetch.ts';
import { Child } from './child.ts';
import { commandEnvironment } from './environment.ts';

/** Refuses a program that cannot be started. Gives the SHA-256 of each word that names a file in `directory`. */
export async function checkCommand({ command }: Command, directory: string): Promise<Record<string, string>> {
  const words = command.map(String);
  const child = new Child(words, { cwd: directory, env: commandEnvironment(process.env, MEMORY_ORIGIN) });
  child.kill();
  await child.ended;

  const hashes: Record<string, string> = {};
  for (const word of words) {
    const file = resolve(directory, word);
    const found = await stat(file).catch(() => undefined);
    if (!found?.isFile() || relative(directory, file).startsWith('..')) continue;
    hashes[word] = createHash('sha256')
      .update(await readFile(file))
      .digest('hex');
  }
  return hashes;
}
