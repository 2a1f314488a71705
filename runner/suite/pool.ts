import { availableParallelism } from 'node:os';
import { clearTimeout, setTimeout } from 'node:timers';
import type { Executor } from '../../engine/executor.ts';
import { nameRun, type RunResult } from '../../engine/run/run.ts';
import { isForeign } from '../../engine/scenario/client-shape.ts';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import type { Rehearse } from '../clients/choice.ts';
import type { Task, TaskResult } from './task.ts';
import { passOn, type Threads, takeThreads } from './threads.ts';

/** Each holds a copy of the code, and few sweeps keep more than this busy. */
const MOST_WORKERS_UNASKED = 8;
/** A thread takes a while to start and warm up, so work that ends sooner than this is left to one. */
const ALONE_MS = 500;
const LARGEST_BATCH = 256;
const CLOSED = 'The pool is closed.';
const OUT_OF_MEMORY =
  'it ran out of memory. Every open job takes some: use fewer jobs, or spread their arrivals so that fewer wait at once.';

interface Order {
  task: Task;
  /** Sent in a batch of its own, so that the right run is named if its thread dies. */
  isAlone: boolean;
  /** Aborted once nobody waits for the result. */
  signal?: AbortSignal;
  resolve(result: RunResult): void;
  reject(error: unknown): void;
}

/**
 * Threads for virtual runs, which keep the main one free for Ctrl-C and apart from a client's faults.
 * They start when there is work for them, and an idle pool does not keep the process alive.
 */
export class Pool {
  private readonly threads: Threads;
  /** A user's client may leave a thread in any state. */
  private hasRunForeignCode = false;
  /** A queue in two stacks, because `shift` is slow on a long array. The next order is last in `due`. */
  private due: Order[] = [];
  private arrived: Order[] = [];
  /** A lane keeps one thread supplied with batches. */
  private lanes = 0;
  private widening: NodeJS.Timeout | undefined;
  private closing: Promise<void> | undefined;

  constructor(private readonly workers = Math.min(availableParallelism(), MOST_WORKERS_UNASKED)) {
    this.threads = takeThreads(workers);
  }

  /** After a failure, those of these runs that have not begun are dropped. Other callers' runs go on. */
  readonly execute: Executor = (runs) => {
    const failure = new AbortController();
    return Promise.all(runs.map((id) => this.run(id, failure.signal))).catch((error) => {
      failure.abort();
      throw error;
    });
  };

  readonly rehearse: Rehearse = async (choice, directory) => {
    if (this.closing) throw new Error(CLOSED);
    this.hasRunForeignCode = true;
    const answer: TaskResult<void> = await this.threads.piscina
      .run([choice, directory], { name: 'rehearse' })
      .catch((error) => ({ complaint: describeDeath(error) }));
    if (!('result' in answer)) throw errorOf(answer);
  };

  run(task: Task, signal?: AbortSignal): Promise<RunResult> {
    const isAlone = isForeign(task.cell.arm.client);
    this.hasRunForeignCode ||= isAlone;
    return new Promise((resolve, reject) => {
      this.arrived.push({ task, isAlone, signal, resolve, reject });
      this.openLanes();
    });
  }

  /** Also ends the runs that are under way. */
  close(): Promise<void> {
    const isReusable = this.lanes === 0 && !this.hasRunForeignCode;
    this.closing ??= isReusable ? passOn(this.threads) : this.threads.piscina.destroy();
    return this.closing;
  }

  private get waiting(): number {
    return this.due.length + this.arrived.length;
  }

  private openLanes(): void {
    if (this.waiting === 0 || this.lanes === this.workers) return;
    if (this.lanes === 0 || this.lanes < this.threads.piscina.threads.length) {
      this.lane();
      return;
    }
    this.widening ??= setTimeout(() => {
      this.widening = undefined;
      while (this.waiting > 0 && this.lanes < this.workers && !this.closing) this.lane();
    }, ALONE_MS).unref();
  }

  /** A message costs more than a tiny run, so batches grow for as long as a thread gets through them. */
  private async lane(): Promise<void> {
    this.lanes++;
    for (let batch = this.take(1); batch.length > 0; ) {
      const answered = await this.send(batch);
      batch = this.take(Math.min(2 * answered || 1, Math.ceil(this.waiting / this.lanes), LARGEST_BATCH));
      this.openLanes();
    }
    if (--this.lanes > 0) return;
    clearTimeout(this.widening);
    this.widening = undefined;
  }

  private take(size: number): Order[] {
    const batch: Order[] = [];
    while (batch.length < size && this.waiting > 0 && !batch[0]?.isAlone) {
      if (this.due.length === 0) [this.due, this.arrived] = [this.arrived.reverse(), []];
      if (batch.length > 0 && this.due.at(-1)?.isAlone) break;
      const order = this.due.pop() as Order;
      if (this.closing) order.reject(new Error(CLOSED));
      else if (order.signal?.aborted) order.reject(order.signal.reason);
      else batch.push(order);
    }
    return batch;
  }

  /** Gives the number of orders that were answered. The rest go back to the head of the queue. */
  private async send(batch: Order[]): Promise<number> {
    const answers: TaskResult<RunResult>[] = await this.threads.piscina
      .run(batch.map(({ task }) => task))
      .catch((error) => {
        for (const order of batch) order.isAlone = true;
        if (batch.length > 1) return [];
        const { cell, run } = (batch[0] as Order).task;
        return [{ complaint: `${nameRun(cell, run)}: ${describeDeath(error)}` }];
      });
    for (const [index, answer] of answers.entries()) {
      const { resolve, reject } = batch[index] as Order;
      if ('result' in answer) resolve(answer.result);
      else reject(errorOf(answer));
    }
    this.due.push(...batch.slice(answers.length).reverse());
    return answers.length;
  }
}

function errorOf(answer: { complaint: string } | { bug: unknown }): unknown {
  return 'complaint' in answer ? new InputError(answer.complaint) : answer.bug;
}

function describeDeath(error: unknown): string {
  const isOutOfMemory = Object(error).code === 'ERR_WORKER_OUT_OF_MEMORY';
  return `its worker died: ${isOutOfMemory ? OUT_OF_MEMORY : messageOf(error)}`;
}
