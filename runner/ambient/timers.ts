// Node's timers, with their own rules, on one of our clocks.

import type { Clock, Timer } from '../../lib/time/clock.ts';

const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** Node waits whole milliseconds, and 1 ms for any delay that is out of range. */
export function nodeDelay(ms: unknown): number {
  const delay = Number(ms);
  return delay >= 1 && delay <= LONGEST_DELAY_MS ? Math.trunc(delay) : 1;
}

/** What `setTimeout`, `setInterval` and `setImmediate` return. */
export class TimerHandle {
  /** Those that have been turned into a number, by which they can also be cleared. */
  private static readonly numbered = new WeakMap<Clock, TimerHandle[]>();
  private timer: Timer | undefined;
  private isCleared = false;
  private isReferenced = true;

  constructor(
    private readonly clock: Clock,
    private readonly ms: number,
    private readonly repeats: boolean,
    private readonly callback: () => void,
  ) {
    this.refresh();
  }

  /** False if `handle` is not one of ours. */
  static clear(clock: Clock, handle: unknown): boolean {
    const found = handle instanceof Object ? handle : TimerHandle.numbered.get(clock)?.[Number(handle) - 1];
    if (found instanceof TimerHandle) found.close();
    return found instanceof TimerHandle;
  }

  refresh(): this {
    if (this.isCleared) return this;
    this.clock.cancel(this.timer);
    this.timer = this.clock.after(this.ms, () => {
      if (this.repeats) this.refresh();
      this.callback();
    });
    return this;
  }

  close(): this {
    this.isCleared = true;
    this.clock.cancel(this.timer);
    return this;
  }

  ref(): this {
    this.isReferenced = true;
    return this;
  }

  unref(): this {
    this.isReferenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.isReferenced;
  }

  [Symbol.toPrimitive](): number {
    const numbered = TimerHandle.numbered.get(this.clock) ?? [];
    TimerHandle.numbered.set(this.clock, numbered);
    return numbered.lastIndexOf(this) + 1 || numbered.push(this);
  }
}

/** The wait of `node:timers/promises`. */
export function wait<T>(clock: Clock, ms: number, value?: T, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = clock.after(ms, () => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
    function abort(): void {
      clock.cancel(timer);
      const error = new Error('The operation was aborted', { cause: signal?.reason });
      reject(Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' }));
    }
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort, { once: true });
  });
}

export function timeoutSignal(clock: Clock, ms: number): AbortSignal {
  const controller = new AbortController();
  clock.after(nodeDelay(ms), () =>
    controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError')),
  );
  return controller.signal;
}
