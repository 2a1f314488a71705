// When the provider answers many calls at one instant, an SDK is much faster taking them through its long
// code path side by side than one after another, as it does when one turn of an event loop reads many sockets.

import { Clock, type Timer } from '../../lib/time/clock.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';

export class BatchingClock extends VirtualClock {
  /**
   * The same clock, with the same order of timers. But neighbours that were set through this side and are
   * due together fire in one step, with no promise settling between them. One set meanwhile waits its turn.
   */
  readonly batched: Clock = new BatchedSide(this);
  private batches = 0;
  private isFiring = false;

  atBatched(time: number, callback: () => void): Timer {
    const timer = this.at(time, () => (this.isFiring ? callback() : this.fireBatch(callback)));
    return Object.assign(timer, { setAfterBatch: this.batches });
  }

  private fireBatch(first: () => void): void {
    this.batches++;
    this.isFiring = true;
    first();
    for (let next = this.timers.peek(); next && this.joins(next); next = this.timers.peek()) {
      this.timers.remove(next);
      next.value();
    }
    this.isFiring = false;
  }

  private joins({ priority, setAfterBatch }: Timer & { setAfterBatch?: number }): boolean {
    return priority === this.now() && setAfterBatch !== undefined && setAfterBatch < this.batches;
  }
}

class BatchedSide extends Clock {
  constructor(private readonly clock: BatchingClock) {
    super();
  }

  now(): number {
    return this.clock.now();
  }

  date(): number {
    return this.clock.date();
  }

  at(time: number, callback: () => void): Timer {
    return this.clock.atBatched(time, callback);
  }

  override cancel(timer: Timer | undefined): void {
    this.clock.cancel(timer);
  }
}
