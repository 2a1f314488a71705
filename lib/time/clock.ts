// Both clocks order timers the same way: by due time, and in the order they were set when due together.
// A timer never fires inside the call that sets it, and never before it is due.

import { Heap, type HeapEntry } from '../collections/heap.ts';

export type Timer = HeapEntry<() => void>;

export abstract class Clock {
  protected readonly timers = new Heap<() => void>();

  /** Milliseconds since the clock was made. */
  abstract now(): number;

  /** The calendar time, in milliseconds since 1970. */
  abstract date(): number;

  abstract at(time: number, callback: () => void): Timer;

  after(ms: number, callback: () => void): Timer {
    return this.at(this.now() + ms, callback);
  }

  /** Does nothing to a timer that has already fired or been cancelled. */
  cancel(timer: Timer | undefined): void {
    if (timer) this.timers.remove(timer);
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /**
   * Says that the timer now firing settles no promise, so that a virtual clock can go straight to the next.
   * Waiting for promises costs more than most timers do. It is always safe to say nothing.
   */
  noteQuiet(): void {}

  /** Overrules `noteQuiet`, whichever of the two comes first: this timer has settled a promise after all. */
  noteWake(): void {}

  get pendingTimers(): number {
    return this.timers.size;
  }
}
