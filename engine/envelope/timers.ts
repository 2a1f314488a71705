import type { Clock, Timer } from '../../lib/time/clock.ts';

/** A set of timers that can be counted, and cancelled together as a crash does. */
export class Timers {
  private readonly live = new Set<Timer>();

  constructor(
    private readonly clock: Clock,
    private readonly afterEach: () => void,
  ) {}

  get size(): number {
    return this.live.size;
  }

  now(): number {
    return this.clock.now();
  }

  at(time: number, callback: () => void): Timer {
    const timer = this.clock.at(time, () => {
      this.live.delete(timer);
      callback();
      this.afterEach();
    });
    this.live.add(timer);
    return timer;
  }

  cancel(timer: Timer | undefined): void {
    if (timer && this.live.delete(timer)) this.clock.cancel(timer);
  }

  cancelAll(): void {
    for (const timer of this.live) this.cancel(timer);
  }
}
