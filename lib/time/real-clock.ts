import { Clock, type Timer } from './clock.ts';

/** Node fires a longer timeout after 1 ms. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** Wall time. One Node timer stands for the earliest of ours, so an idle clock holds nothing open. */
export class RealClock extends Clock {
  private origin = performance.now();
  private timeout: NodeJS.Timeout | undefined;
  private immediate: NodeJS.Immediate | undefined;
  private armedFor = Number.POSITIVE_INFINITY;
  private closed = false;

  now(): number {
    return performance.now() - this.origin;
  }

  /** Not derived from `now()`, which stands still while the machine sleeps. */
  date(): number {
    return Date.now();
  }

  at(time: number, callback: () => void): Timer {
    const timer = this.timers.push(Math.max(time, this.now()), callback);
    if (timer.priority < this.armedFor) this.arm();
    return timer;
  }

  override cancel(timer: Timer | undefined): void {
    super.cancel(timer);
    if (this.timers.size === 0) this.arm();
  }

  /** Makes this moment time zero, so that setting a run up is not part of it. */
  restart(): void {
    this.origin = performance.now();
  }

  /** No timer fires after this. */
  close(): void {
    this.closed = true;
    this.arm();
  }

  private arm(): void {
    clearTimeout(this.timeout);
    clearImmediate(this.immediate);
    this.armedFor = this.timers.peek()?.priority ?? Number.POSITIVE_INFINITY;
    if (this.closed || this.timers.size === 0) return;
    const wait = this.armedFor - this.now();
    if (wait <= 0) this.immediate = setImmediate(() => this.fireDue());
    else this.timeout = setTimeout(() => this.fireDue(), Math.min(Math.ceil(wait), LONGEST_TIMEOUT_MS));
  }

  private fireDue(): void {
    const now = this.now();
    try {
      for (let timer = this.timers.peek(); timer && timer.priority <= now; timer = this.timers.peek()) {
        if (this.closed) return;
        this.timers.remove(timer);
        timer.value();
      }
    } finally {
      this.arm();
    }
  }
}
