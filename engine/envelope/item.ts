import type { Stop } from '../../lib/client/stop.ts';
import type { Timer } from '../../lib/time/clock.ts';

/** One call of an item. A parallel step is a run of these, one for each of its calls. */
export interface Step {
  name: string;
  /** How many calls its step makes at once, and which of them this is, counted from 1. */
  parallel?: number;
  branch?: number;
  /** May be skipped by a `degrade` disposition. */
  optional: boolean;
  /** Must not run twice, so it is sent with an idempotency key that is kept with the item's progress. */
  sideEffect: boolean;
}

/** A piece of accepted work. */
export interface Item {
  readonly id: number;
  readonly className: string;
  readonly steps: readonly Step[];
  readonly acceptedAt: number;
  /** After this long it is cancelled, on purpose and visibly. */
  readonly deadline: number | undefined;
  /** The deadline that the worker knows of beforehand, so that it begins no wait that would outlast it. */
  readonly knownDeadline?: number | undefined;
}

/** Where an open item is. `inbox` holds what arrives while the worker is down. */
export type Place = 'inbox' | 'running' | 'retrying' | 'queued' | 'deferred';

export type Ending =
  | { state: 'completed' }
  | { state: 'degraded'; tag: string }
  | { state: 'failed'; reason: string; cancelled?: boolean; destination?: string };

/** What the worker knows of an open item. */
export class Entry<T extends Item = Item> {
  place: Place = 'inbox';
  /** A backlog is ordered by this. */
  position = 0;
  refusals = 0;
  /** Its place in `item.steps`. It passes the calls of a parallel step together. */
  stepsDone = 0;
  /** The parallel calls that need not be made again. It is only declared, to take no memory in other items. */
  declare finishedCalls?: Set<number>;
  /** Counts the times that its progress was forgotten, and with it the keys of its side effects. */
  restarts = 0;
  tag: string | undefined;
  stop: Stop | undefined;
  deadlineTimer: Timer | undefined;

  constructor(readonly item: T) {}

  get dueAt(): number {
    return this.item.acceptedAt + (this.item.deadline ?? Number.POSITIVE_INFINITY);
  }

  get knownDueAt(): number {
    return this.item.acceptedAt + (this.item.knownDeadline ?? Number.POSITIVE_INFINITY);
  }

  get isFinished(): boolean {
    return this.stepsDone === this.item.steps.length;
  }

  forgetProgress(): void {
    this.stepsDone = 0;
    this.finishedCalls?.clear();
    this.tag = undefined;
    this.restarts++;
  }
}
