import * as z from 'zod';
import type { Clock, Timer } from '../../time/clock.ts';
import { positiveDuration } from '../../time/duration.ts';
import { definePolicy, type Sign, type Watchdog } from '../call.ts';
import type { TimerName } from '../outcome.ts';
import type { Stop } from '../stop.ts';

const timeoutOptions = z
  .strictObject({
    total: positiveDuration.optional().describe('From sending to the end of the answer'),
    firstEvent: positiveDuration
      .optional()
      .describe(
        'From sending to the first event, which the Responses API sends at once; default: `idle`, for a stream with no firstText',
      ),
    firstText: positiveDuration
      .optional()
      .describe('From sending to the first text or tool call, whatever other events come'),
    idle: positiveDuration
      .optional()
      .describe(
        'Between two events, reasoning included. With firstText, it starts at the first token of reasoning or text',
      ),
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
  private firstText: Timer | undefined;
  /** Under `firstText`, the wait for the first token is that timer's alone. */
  private watchesIdle: boolean;

  constructor(
    private readonly options: z.output<typeof timeoutOptions>,
    private readonly stream: boolean,
    private readonly stop: Stop,
    private readonly clock: Clock,
  ) {
    this.patienceMs = options.idle ?? Number.POSITIVE_INFINITY;
    this.total = this.set('total', options.total);
    this.firstText = this.set('first-text', options.firstText);
    this.watchesIdle = options.firstText === undefined;
    // Without this fallback, an idle timer would miss a stream that stalls before its first event.
    this.silence =
      this.set('first-event', options.firstEvent) ??
      this.set('idle', stream && this.watchesIdle ? options.idle : undefined);
  }

  get longestMs(): number {
    const { total = 0, firstEvent = 0, firstText = 0, idle = 0 } = this.options;
    return Math.max(total, firstEvent, firstText, this.stream ? idle : 0);
  }

  heard(sign: Sign, at?: number): void {
    if (sign === 'keep-alive' && !this.options.keepAlives) return;
    if (sign === 'reasoning') this.watchesIdle = true;
    this.clock.cancel(this.silence);
    this.silence = this.set('idle', this.watchesIdle ? this.options.idle : undefined, at);
  }

  heardText(): void {
    if (!this.firstText) return;
    this.clock.cancel(this.firstText);
    this.firstText = undefined;
    this.watchesIdle = true;
    if (this.stream) this.heard('event');
  }

  clear(): void {
    this.clock.cancel(this.total);
    this.clock.cancel(this.silence);
    this.clock.cancel(this.firstText);
    this.firstText = undefined;
  }

  private set(timer: TimerName, ms: number | undefined, from = this.clock.now()): Timer | undefined {
    return ms === undefined
      ? undefined
      : this.clock.at(from + ms, () => this.stop.fire({ type: 'timeout', timer }));
  }
}
