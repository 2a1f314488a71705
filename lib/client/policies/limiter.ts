import { z } from 'zod';
import { type Charge, type RateWindow, rateWindow, windowKind } from '../../limits/rate-window.ts';
import { chargedTokens, tokenCharge } from '../../limits/token-charge.ts';
import type { Clock, Timer } from '../../time/clock.ts';
import { type Call, type CallContext, type ChatRequest, definePolicy } from '../call.ts';
import { failure, type Outcome } from '../outcome.ts';
import { mayHaveRun } from '../triage.ts';
import { type Resolve, WaitingLine } from '../waiting-line.ts';

const limiterOptions = z
  .strictObject({
    rpm: z.number().min(1).optional().describe('Requests a minute'),
    tpm: z.number().min(1).optional().describe('Tokens a minute'),
    window: windowKind.default('sliding').describe('sliding is safe whichever window the provider uses'),
    charge: tokenCharge.default('used'),
    whenFull: z.enum(['wait', 'refuse']).default('wait'),
  })
  .refine(({ rpm, tpm }) => rpm !== undefined || tpm !== undefined, 'needs rpm, tpm or both')
  .describe('Paces attempts, retries included');

export const limiter = definePolicy({
  options: limiterOptions,
  wrap(next, options, clock) {
    const pacer = new Pacer(next, options, clock);
    return (context) => pacer.call(context);
  },
});

interface Permit {
  tokens: Charge | undefined;
}

class Pacer {
  private readonly requests: RateWindow | undefined;
  private readonly tokens: RateWindow | undefined;
  private readonly line: WaitingLine<Permit, Outcome>;
  private timer: Timer | undefined;

  constructor(
    private readonly next: Call,
    private readonly options: z.output<typeof limiterOptions>,
    private readonly clock: Clock,
  ) {
    if (options.rpm) this.requests = rateWindow(options.window, options.rpm);
    if (options.tpm) this.tokens = rateWindow(options.window, options.tpm);
    this.line = new WaitingLine('limiter', clock, this.resume.bind(this), () => this.admit());
  }

  /** Not async: a million calls may be waiting here, and each would hold a frame. */
  call(context: CallContext): Promise<Outcome> {
    if (context.stop.cause) return Promise.resolve(failure(context.stop.cause));
    const wait = this.waitFor(context.request);
    if (wait === Number.POSITIVE_INFINITY) return Promise.resolve(failure({ type: 'limiter' }));
    if (wait > 0 && this.options.whenFull === 'refuse')
      return Promise.resolve(failure({ type: 'limiter', retryAfterMs: wait }));

    const isFirst = this.line.first === undefined;
    if (isFirst && wait === 0) {
      const permit = this.take(context.request);
      return this.next(context).then((outcome) => this.settle(permit, outcome));
    }
    const outcome = this.line.join(context);
    if (isFirst) this.admit();
    return outcome;
  }

  private async resume(
    resolve: Resolve<Outcome>,
    permit: Permit | undefined,
    context: CallContext,
  ): Promise<void> {
    // Whatever let the call out of the line finishes first.
    await undefined;
    try {
      if (permit) resolve(this.settle(permit, await this.next(context)));
      else resolve(failure(context.stop.cause ?? { type: 'cancelled' }));
    } catch (error) {
      resolve(Promise.reject(error));
    }
  }

  private waitFor(request: ChatRequest): number {
    const now = this.clock.now();
    return Math.max(
      this.requests?.waitFor(1, now) ?? 0,
      this.tokens?.waitFor(this.estimate(request), now) ?? 0,
    );
  }

  private take(request: ChatRequest): Permit {
    const now = this.clock.now();
    this.requests?.take(1, now);
    return { tokens: this.tokens?.take(this.estimate(request), now) };
  }

  /** Replaces the estimate with what the attempt is known to have used. */
  private settle({ tokens }: Permit, outcome: Outcome): Outcome {
    const used = this.usedBy(outcome);
    if (tokens && used !== undefined) {
      this.tokens?.amend(tokens, used, this.clock.now());
      this.admit();
    }
    return outcome;
  }

  private usedBy(outcome: Outcome): number | undefined {
    if (outcome.kind === 'failed')
      return outcome.cause.type === 'status' && !mayHaveRun(outcome.cause) ? 0 : undefined;
    if (outcome.kind === 'partial' || this.options.charge !== 'used' || !outcome.usage) return undefined;
    return outcome.usage.inputTokens + outcome.usage.outputTokens;
  }

  private estimate({ inputTokens, maxTokens, expectedOutputTokens }: ChatRequest): number {
    return chargedTokens(this.options.charge, inputTokens, maxTokens ?? expectedOutputTokens, maxTokens);
  }

  private admit(): void {
    this.clock.cancel(this.timer);
    for (let first = this.line.first; first; first = this.line.first) {
      const wait = this.waitFor(first.request);
      if (wait > 0) {
        this.timer = this.clock.after(wait, () => this.admit());
        return;
      }
      this.line.admitFirst(this.take(first.request));
    }
  }
}
