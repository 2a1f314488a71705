// The steps of a server that generates for all its requests together. One counter serves them all: a
// generation waits for a step and not for a time, so a change of load moves one timer.
//
//   a step = the mean tokenDelay + perRequest × the other generations in flight
//   a prompt stops the counter for perInputToken × its tokens

import * as z from 'zod';
import { Heap, type HeapEntry } from '../lib/collections/heap.ts';
import type { Clock, Timer } from '../lib/time/clock.ts';
import { duration } from '../lib/time/duration.ts';

/** A step must take some time for the counter to count it. */
const SHORTEST_STEP_MS = 0.001;
/** Times are floating point, so a step that is this close to done counts as done. */
const ROUNDING_STEPS = 1e-6;
/** A client that gives up asks which tokens were on their way, and no trip takes longer than this. */
const HISTORY_MS = 300_000;

export const batchingSettings = z.strictObject({
  perRequest: duration.default(0).describe('Added to every token for each other generation in flight'),
  perInputToken: duration.default(0).describe('A prompt holds up every generation by this for each token'),
  memory: z.int().min(1).optional().describe('Tokens held at once: the input and output of all in flight'),
});

export type StepTimer = HeapEntry<() => void>;

/** From `changedAt`, the counter stands at `step` until `resumesAt`, and then runs evenly. */
interface Stretch {
  changedAt: number;
  resumesAt: number;
  step: number;
  stepMs: number;
}

export class Batch {
  /** A step with one generation in flight. */
  readonly aloneMs: number;
  private size = 0;
  private latest: Stretch = { changedAt: 0, resumesAt: 0, step: 0, stepMs: Number.POSITIVE_INFINITY };
  private history = [this.latest];
  private readonly marks = new Heap<() => void>();
  private timer: Timer | undefined;
  private timerAt = Number.POSITIVE_INFINITY;
  private isFiring = false;

  constructor(
    private readonly perRequestMs: number,
    meanTokenDelay: number,
    readonly clock: Clock,
  ) {
    this.aloneMs = Math.max(meanTokenDelay, SHORTEST_STEP_MS);
  }

  /** At the present load. */
  get stepMs(): number {
    return this.latest.stepMs;
  }

  stepNow(): number {
    return stepAt(this.latest, this.clock.now());
  }

  enter(): void {
    this.size++;
    this.change(0);
  }

  leave(): void {
    this.size--;
    this.change(0);
  }

  /** Reads a prompt after any others that are being read, and says when that will be done. */
  holdUp(ms: number): number {
    this.change(ms);
    return this.latest.resumesAt;
  }

  /** When a step was done, or when it will be if the load stays as it is. */
  timeOf(step: number): number {
    const { history, latest } = this;
    const nearly = step - ROUNDING_STEPS;
    if (latest.step < nearly) return timeIn(latest, step);
    let [before, after] = [-1, history.length - 1];
    while (after - before > 1) {
      const middle = (before + after) >> 1;
      if ((history[middle] as Stretch).step < nearly) before = middle;
      else after = middle;
    }
    const { changedAt } = history[after] as Stretch;
    return before < 0 ? changedAt : Math.min(changedAt, timeIn(history[before] as Stretch, step));
  }

  /** Calls back when a step is done, as a clock does at a time. */
  at(step: number, callback: () => void): StepTimer {
    const mark = this.marks.push(step, callback);
    this.setTimer();
    return mark;
  }

  cancel(mark: StepTimer | undefined): void {
    if (!mark || mark.index < 0) return;
    this.marks.remove(mark);
    this.setTimer();
  }

  private change(heldMs: number): void {
    const { latest, history, size } = this;
    const now = this.clock.now();
    this.latest = {
      changedAt: now,
      resumesAt: Math.max(now, latest.resumesAt) + heldMs,
      step: stepAt(latest, now),
      stepMs: size === 0 ? Number.POSITIVE_INFINITY : this.aloneMs + this.perRequestMs * (size - 1),
    };
    history.push(this.latest);
    const half = history.length >> 1;
    if ((history[half] as Stretch).changedAt < now - HISTORY_MS) this.history = history.slice(half);
    this.setTimer();
  }

  private setTimer(): void {
    if (this.isFiring) return;
    const next = this.marks.peek();
    const dueAt = next ? this.timeOf(next.priority) : Number.POSITIVE_INFINITY;
    if (dueAt === this.timerAt) return;
    this.clock.cancel(this.timer);
    this.timerAt = dueAt;
    if (Number.isFinite(dueAt)) this.timer = this.clock.at(dueAt, this.fire);
  }

  /** One mark to a timer, so that promises settle between two marks as they do between two timers. */
  private readonly fire = (): void => {
    this.timerAt = Number.POSITIVE_INFINITY;
    this.isFiring = true;
    try {
      this.marks.pop()?.();
    } finally {
      this.isFiring = false;
      this.setTimer();
    }
  };
}

function stepAt({ resumesAt, step, stepMs }: Stretch, time: number): number {
  return step + Math.max(0, time - resumesAt) / stepMs;
}

function timeIn({ resumesAt, step, stepMs }: Stretch, laterStep: number): number {
  return resumesAt + (laterStep - step) * stepMs;
}
