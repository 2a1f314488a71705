import { z } from 'zod';
import { type Charge, type RateWindow, rateWindow, windowKind } from '../../limits/rate-window.ts';
import { chargedTokens, tokenCharge } from '../../limits/token-charge.ts';
import type { Clock, Timer } from '../../time/clock.ts';
import { type CallContext, type ChatRequest, definePolicy } from '../call.ts';
import { failure, type Outcome } from '../outcome.ts';
import { mayHaveRun } from '../triage.ts';
import { WaitingLine } from '../waiting-line.ts';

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
    const pacer = new Pacer(options, clock);
    return async (context) => {
      if (context.stop.cause) return failure(context.stop.cause);
      const wait = pacer.waitFor(context.request);
      if (wait === Number.POSITIVE_INFINITY) return failure({ type: 'limiter' });
      if (wait > 0 && options.whenFull === 'refuse') return failure({ type: 'limiter', retryAfterMs: wait });

      const permit = wait === 0 && pacer.isClear ? pacer.take(context.request) : await pacer.queue(context);
      if (!permit) return failure(context.stop.cause ?? { type: 'cancelled' });
      const outcome = await next(context);
      pacer.settle(permit, outcome);
      return outcome;
    };
  },
});

interface Permit {
  tokens: Charge | undefined;
}

class Pacer {
  private readonly requests: RateWindow | undefined;
  private readonly tokens: RateWindow | undefined;
  private readonly line: WaitingLine<Permit>;
  private timer: Timer | undefined;

  constructor(
    private readonly options: z.output<typeof limiterOptions>,
    private readonly clock: Clock,
  ) {
    if (options.rpm) this.requests = rateWindow(options.window, options.rpm);
    if (options.tpm) this.tokens = rateWindow(options.window, options.tpm);
    this.line = new WaitingLine('limiter', clock, () => this.admit());
  }

  get isClear(): boolean {
    return this.line.first === undefined;
  }

  waitFor(request: ChatRequest): number {
    const now = this.clock.now();
    return Math.max(
      this.requests?.waitFor(1, now) ?? 0,
      this.tokens?.waitFor(this.estimate(request), now) ?? 0,
    );
  }

  take(request: ChatRequest): Permit {
    const now = this.clock.now();
    this.requests?.take(1, now);
    return { tokens: this.tokens?.take(this.estimate(request), now) };
  }

  queue(context: CallContext): Promise<Permit | undefined> {
    const wasClear = this.isClear;
    const turn = this.line.join(context);
    if (wasClear) this.admit();
    return turn;
  }

  /** Replaces the estimate with what the attempt is known to have used. */
  settle({ tokens }: Permit, outcome: Outcome): void {
    const used = this.usedBy(outcome);
    if (!tokens || used === undefined) return;
    this.tokens?.amend(tokens, used, this.clock.now());
    this.admit();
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
