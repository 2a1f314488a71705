import { Clock, type Timer } from './clock.ts';
import { type EventLoop, MESSAGE_LOOP } from './event-loop.ts';

const EPOCH = Date.UTC(2026, 0, 1);
/** Waiting for promises alone starves I/O and signals, so the event loop gets a turn this often. */
const STEPS_BETWEEN_YIELDS = 50_000;

/** Nothing is due and the awaited work has not finished, so it never will. */
export class StuckError extends Error {
  override name = 'StuckError';
}

/** A clock that jumps from one timer to the next. Every promise settles before time moves on. */
export class VirtualClock extends Clock {
  private time = 0;
  /** What has been said of the timer that is firing. */
  private isQuiet = false;
  private hasWoken = false;

  constructor(private readonly loop: EventLoop = MESSAGE_LOOP) {
    super();
  }

  now(): number {
    return this.time;
  }

  date(): number {
    return EPOCH + this.time;
  }

  at(time: number, callback: () => void): Timer {
    return this.timers.push(Math.max(time, this.time), callback);
  }

  override noteQuiet(): void {
    this.isQuiet = true;
  }

  override noteWake(): void {
    this.hasWoken = true;
  }

  /**
   * Fires timers until `work` settles. `beforeStep` may throw to end the run. It may also settle promises
   * of its own, so with it no timer counts as quiet.
   */
  run<T>(work: Promise<T>, beforeStep?: () => void): Promise<T> {
    return new Promise((resolve, reject) => {
      let settled = false;
      let stepsToYield = STEPS_BETWEEN_YIELDS;
      const step = (): void => {
        if (settled) return;
        try {
          beforeStep?.();
          do this.fireNext();
          while (--stepsToYield > 0 && this.isQuiet && !this.hasWoken && !beforeStep);
        } catch (error) {
          reject(error);
          return;
        }
        if (stepsToYield > 0) this.loop.afterPromises(step);
        else {
          stepsToYield = STEPS_BETWEEN_YIELDS;
          this.loop.afterEvents(step);
        }
      };
      work.then(resolve, reject).then(() => {
        settled = true;
      });
      this.loop.afterPromises(step);
    });
  }

  private fireNext(): void {
    const timer = this.timers.peek();
    if (!timer || timer.priority === Number.POSITIVE_INFINITY) {
      throw new StuckError(`Nothing is due after ${this.time} ms, and the work has not finished.`);
    }
    this.timers.remove(timer);
    this.time = timer.priority;
    this.isQuiet = false;
    this.hasWoken = false;
    timer.value();
  }
}
