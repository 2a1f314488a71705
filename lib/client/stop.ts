import type { Clock } from '../time/clock.ts';
import type { Cause } from './outcome.ts';

/**
 * Ends a call early and remembers why. It does the job of an `AbortSignal` at a small part of the cost,
 * which matters at one for every attempt. A call waits on one thing at a time, so one listener is enough.
 */
export class Stop {
  cause: Cause | undefined;
  /**
   * Set by whatever the call is waiting on, and cleared when that wait ends. Where a million calls may wait,
   * an object that is there anyway saves a function for each.
   */
  listener: ((cause: Cause) => void) | { stopped(): void } | undefined;
  /** When a deadline will fire this stop. */
  deadlineAt = Number.POSITIVE_INFINITY;
  /** Whether the call is waiting for a limiter, and so has not been sent. */
  isQueued = false;

  fire(cause: Cause): void {
    if (this.cause) return;
    this.cause = cause;
    if (typeof this.listener === 'function') this.listener(cause);
    else this.listener?.stopped();
  }

  /** A stop that also fires when this one does, for a layer with a timer of its own. */
  child(): Stop {
    const child = this.copy();
    this.listener = child.fire.bind(child);
    return child;
  }

  /** Stops that fire when this one does, for work that waits on several things at once. */
  fork(): [Stop, Stop];
  fork(ways: number): Stop[];
  fork(ways = 2): Stop[] {
    const branches: Stop[] = [];
    while (branches.length < ways) branches.push(this.copy());
    this.listener = (cause) => {
      for (const branch of branches) branch.fire(cause);
    };
    return branches;
  }

  private copy(): Stop {
    const copy = new Stop();
    copy.cause = this.cause;
    copy.deadlineAt = this.deadlineAt;
    return copy;
  }
}

/** Ends early if the call is stopped. */
export function sleep(clock: Clock, ms: number, stop: Stop): Promise<void> {
  return new Promise((resolve) => {
    const timer = clock.after(ms, resolve);
    stop.listener = () => {
      clock.cancel(timer);
      resolve();
    };
  });
}
