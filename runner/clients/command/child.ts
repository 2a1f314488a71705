// A command in a process group of its own, so that whatever it starts can be ended with it.

import {
  type ChildProcessWithoutNullStreams,
  type SpawnOptionsWithoutStdio,
  spawn,
} from 'node:child_process';
import { type EventEmitter, once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../../../lib/input/errors.ts';

const MOST_CHARACTERS_KEPT = 2 ** 20;
/** A process that has left the group may hold the pipes open for ever. */
const PIPE_PATIENCE_MS = 1000;
const HAS_GROUPS = process.platform !== 'win32';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const living = new Set<Child>();

function killAll(): void {
  for (const child of living) child.kill();
}

/** A terminal's signals do not reach another group, and one that nobody handles ends us with no `exit` event. */
function dieTogether(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  killAll();
  process.off(signal, dieTogether);
  process.kill(process.pid, signal);
}

/** Ours goes first, since a `once` listener that has already run can no longer be counted. */
function watchOurEnd(how: 'prependListener' | 'off'): void {
  const events: EventEmitter = process;
  events[how]('exit', killAll);
  for (const signal of SIGNALS) events[how](signal, dieTogether);
}

export class Child {
  /** The status, or the signal that ended it, once its group is gone and its output read. Rejects if it never started. */
  readonly ended: Promise<number | string>;
  readonly stdin: ChildProcessWithoutNullStreams['stdin'];
  readonly stdout: Readable;
  private readonly process: ChildProcessWithoutNullStreams;
  private readonly stderr: () => string;

  /** There is no shell. */
  constructor([program = '', ...args]: string[], options: SpawnOptionsWithoutStdio) {
    this.process = start(program, args, options);
    // A write to a process that has gone fails, and `ended` says why.
    this.stdin = this.process.stdin.on('error', () => {});
    this.stdout = this.process.stdout.setEncoding('utf8');
    this.stderr = tailOf(this.process.stderr);
    if (living.size === 0) watchOurEnd('prependListener');
    living.add(this);
    this.ended = this.end(program);
  }

  kill(): void {
    const { pid } = this.process;
    try {
      if (pid && living.has(this)) process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
    } catch {
      // Nothing of it was left.
    }
  }

  /** Node ends the report of an uncaught error with its own version, and Python with the error. */
  lastWords(): string {
    const lines = this.stderr().trim().split('\n');
    return lines.findLast((line) => /^\S*(Error|Exception)\b/.test(line)) ?? lines.at(-1) ?? '';
  }

  private async end(program: string): Promise<number | string> {
    const closed = new Promise((resolve) => this.process.once('close', resolve));
    try {
      const [status, signal] = await once(this.process, 'exit');
      return status ?? signal;
    } catch (error) {
      throw cannotStart(program, reasonOf(program, error));
    } finally {
      this.kill();
      living.delete(this);
      if (living.size === 0) watchOurEnd('off');
      await Promise.race([closed, sleep(PIPE_PATIENCE_MS, undefined, { ref: false })]);
      for (const pipe of this.process.stdio) pipe?.destroy();
    }
  }
}

/** Node reports most failures to start as an event, but throws some, and leaves out the pipes after others. */
function start(
  program: string,
  args: string[],
  options: SpawnOptionsWithoutStdio,
): ChildProcessWithoutNullStreams {
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(program, args, { ...options, detached: HAS_GROUPS });
  } catch (error) {
    throw cannotStart(program, reasonOf(program, error));
  }
  if (child.stdin) return child;
  child.on('error', () => {});
  throw cannotStart(
    program,
    'too many files are open. Start fewer at once, or raise the limit with ulimit -n.',
  );
}

function reasonOf(program: string, error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EACCES')
    return 'it is not executable. A script needs its interpreter before it, as in python3 app.py.';
  if (code !== 'ENOENT' && code !== 'ENOTDIR') return messageOf(error);
  return /\s/.test(program)
    ? 'no such command. There is no shell: give the program and its arguments as separate words.'
    : 'no such command.';
}

function cannotStart(program: string, reason: string): InputError {
  return new InputError(`"${program}" cannot be started: ${reason}`);
}

export function tailOf(stream: Readable): () => string {
  let text = '';
  stream.setEncoding('utf8').on('data', (piece: string) => {
    text += piece;
    if (text.length > 2 * MOST_CHARACTERS_KEPT) text = text.slice(-MOST_CHARACTERS_KEPT);
  });
  return () => text;
}
