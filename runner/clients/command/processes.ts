// The processes of one run.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../../lib/client/call.ts';
import { InputError } from '../../../lib/input/errors.ts';
import { CommandProcess, type CommandRun } from './process.ts';

/** Real runs overlap, but past this many processes the next waits, or they would starve each other. */
const MOST_PROCESSES_AT_ONCE = 16;
/** For a line that is on its way as the run ends. */
const LAST_LINE_MS = 1000;

let reserved = 0;
const waiting: (() => void)[] = [];

export class Processes {
  private readonly run: CommandRun;
  private readonly failed: Promise<never>;
  private readonly started: CommandProcess[] = [];
  private readonly connected = new Set<string>();
  private readonly current = new Map<string, CommandProcess>();
  /** A failed run plays on until its processes are gone, and must start no more. */
  private isOver = false;

  /** `environments` has one for each process, under any name. */
  constructor(
    run: Omit<CommandRun, 'fail'>,
    private readonly environments: Map<string, NodeJS.ProcessEnv>,
  ) {
    let fail: CommandRun['fail'] = () => {};
    this.failed = new Promise((_, reject) => {
      fail = reject;
    });
    this.run = { ...run, fail };
  }

  /** After a crash of the worker its process is ended, and the next starts within the run's time. */
  transport(name: string): Call {
    if (this.connected.has(name) && this.current.has(name) && !this.isOver) this.start(name);
    this.connected.add(name);
    const process = this.current.get(name) as CommandProcess;
    return (context) => process.call(context);
  }

  /** Starts the processes, plays the run, and leaves none of them. */
  async around(play: () => Promise<void>, signal?: AbortSignal): Promise<void> {
    const { size } = this.environments;
    while (reserved > 0 && reserved + size > MOST_PROCESSES_AT_ONCE)
      await new Promise<void>((resolve) => waiting.push(resolve));
    reserved += size;
    try {
      signal?.throwIfAborted();
      for (const name of this.environments.keys()) this.start(name);
      await Promise.race([this.failed, sleep(this.run.command.startup, undefined, { ref: false, signal })]);
      await Promise.race([this.failed, play()]);
      await Promise.race([this.failed, this.refuseIdleRun()]);
    } finally {
      this.isOver = true;
      await Promise.all(this.started.map((each) => each.close()));
      reserved -= size;
      for (const wake of waiting.splice(0)) wake();
    }
  }

  private start(name: string): void {
    const process = new CommandProcess(this.run, this.environments.get(name) as NodeJS.ProcessEnv);
    this.current.get(name)?.close();
    this.current.set(name, process);
    this.started.push(process);
  }

  /** A timeout or a horizon can end the jobs of a process that does not work, which must not pass for a result. */
  private async refuseIdleRun(): Promise<void> {
    const processes = [...this.current.values()];
    if (processes.some(({ isMute }) => isMute)) await sleep(LAST_LINE_MS);
    for (const each of processes) each.refuseMute();
    const line = this.started.find(({ firstLine }) => firstLine)?.firstLine;
    if (!line || this.run.deliveries.hasHeard) return;
    throw new InputError(
      `${this.run.command.command.join(' ')} sent no request to the provider at OPENAI_BASE_URL or ANTHROPIC_BASE_URL. Its first line: ${line}`,
    );
  }
}
