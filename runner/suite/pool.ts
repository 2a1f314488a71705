import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { nameRun, type RunResult } from '../../engine/run/run.ts';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import type { Task, TaskResult } from './task.ts';

/** Each holds a copy of the code, and few sweeps keep more than this busy. */
const MOST_WORKERS_UNASKED = 8;

/** Threads for virtual runs, which keep the main one free for Ctrl-C and apart from a client's faults. */
export class Pool {
  private readonly threads: Piscina<Task, TaskResult>;
  private closing: Promise<void> | undefined;

  constructor(workers = Math.min(availableParallelism(), MOST_WORKERS_UNASKED)) {
    this.threads = new Piscina({
      filename: new URL('./worker.js', import.meta.url).href,
      minThreads: workers,
      maxThreads: workers,
      recordTiming: false,
    });
    // A thread that dies between two runs has lost nothing, and is replaced.
    this.threads.on('error', () => {});
  }

  async run(task: Task): Promise<RunResult> {
    if (this.closing) throw new Error('The pool is closed.');
    const answer = await this.threads.run(task).catch((error) => {
      throw new InputError(`${nameRun(task.cell, task.run)}: its worker died: ${messageOf(error)}`);
    });
    if ('result' in answer) return answer.result;
    throw 'complaint' in answer ? new InputError(answer.complaint) : answer.bug;
  }

  /** Also ends the runs that are under way. */
  close(): Promise<void> {
    this.closing ??= this.threads.destroy();
    return this.closing;
  }
}
