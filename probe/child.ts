// A command in a process group of its own, so that whatever it starts can be ended with it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../lib/input/errors.ts';

const MOST_CHARACTERS_KEPT = 2 ** 20;
/** A process that has left the group may hold the pipes open for ever. */
const PIPE_PATIENCE_MS = 1000;
const HAS_GROUPS = process.platform !== 'win32';

export interface Exit {
  /** The status, or the signal that ended it. Undefined if we did. */
  status: number | string | undefined;
  stdout: string;
  stderr: string;
}

const killers = new Set<() => void>();
function killAll(): void {
  for (const kill of killers) kill();
}

/** Runs the command, with no shell, until it exits or `stop` settles. */
export async function runChild(
  words: string[],
  env: NodeJS.ProcessEnv,
  stop: Promise<unknown>,
): Promise<Exit> {
  const [program = '', ...args] = words;
  const child = spawn(program, args, { env, detached: HAS_GROUPS, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
    const hint = /\s/.test(program)
      ? ' There is no shell: give the program and its arguments as separate words.'
      : '';
    throw new InputError(
      `"${program}" cannot be started: ${error.code === 'ENOENT' ? `no such command.${hint}` : messageOf(error)}`,
    );
  });
  const kill = (): void => {
    try {
      process.kill((HAS_GROUPS ? -1 : 1) * (child.pid as number), 'SIGKILL');
    } catch {
      // Nothing of it was left.
    }
  };
  if (killers.size === 0) process.on('exit', killAll);
  killers.add(kill);

  const [stdout, stderr] = [tailOf(child.stdout), tailOf(child.stderr)];
  const closed = once(child, 'close');
  const exited = once(child, 'exit').then(([status, signal]) => status ?? signal);
  const status = await Promise.race([exited, stop.then(() => undefined)]);
  kill();
  await exited;
  killers.delete(kill);
  if (killers.size === 0) process.off('exit', killAll);

  await Promise.race([closed, sleep(PIPE_PATIENCE_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  return { status, stdout: stdout(), stderr: stderr() };
}

function tailOf(stream: Readable): () => string {
  let text = '';
  stream.setEncoding('utf8').on('data', (piece: string) => {
    text += piece;
    if (text.length > 2 * MOST_CHARACTERS_KEPT) text = text.slice(-MOST_CHARACTERS_KEPT);
  });
  return () => text;
}
