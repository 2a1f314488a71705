import * as z from 'zod';
import type { Clock, Timer } from '../../time/clock.ts';
import { positiveDuration } from '../../time/duration.ts';
import { definePolicy, type Watchdog } from '../call.ts';
import type { TimerName } from '../outcome.ts';
import type { Stop } from '../stop.ts';

const timeoutOptions = z
  .strictObject({
    total: positiveDuration.optional().describe('From sending to the end of the answer'),
    firstEvent: positiveDuration
      .optional()
      .describe('From sending to the first event; for a stream, default: idle'),
    idle: positiveDuration.optional().describe('Between two events of a stream'),
    keepAlives: z.boolean().default(false).describe('Whether keep-alive comments and pings count as events'),
  })
  .describe('Timers for one attempt');

export const timeout = definePolicy({
  options: timeoutOptions,
  wrap: (next, options, clock) => async (context) => {
    const stop = context.stop.child();
    const watchdog = new AttemptTimers(options, context.request.stream, stop, clock);
    try {
      return await next({ ...context, stop, watchdog });
    } finally {
      watchdog.clear();
    }
  },
});

class AttemptTimers implements Watchdog {
  readonly patienceMs: number;
  private readonly total: Timer | undefined;
  private silence: Timer | undefined;

  constructor(
    private readonly options: z.output<typeof timeoutOptions>,
    stream: boolean,
    private readonly stop: Stop,
    private readonly clock: Clock,
  ) {
    this.patienceMs = options.idle ?? Number.POSITIVE_INFINITY;
    this.total = this.set('total', options.total);
    // Without this fallback, an idle timer would miss a stream that stalls before its first event.
    this.silence =
      this.set('first-event', options.firstEvent) ?? this.set('idle', stream ? options.idle : undefined);
  }

  heard(sign: 'event' | 'keep-alive'): void {
    if (sign === 'keep-alive' && !this.options.keepAlives) return;
    this.clock.cancel(this.silence);
    this.silence = this.set('idle', this.options.idle);
  }

  clear(): void {
    this.clock.cancel(this.total);
    this.clock.cancel(this.silence);
  }

  private set(timer: TimerName, ms: number | undefined): Timer | undefined {
    return ms === undefined
      ? undefined
      : this.clock.after(ms, () => this.stop.fire({ type: 'timeout', timer }));
  }
}
