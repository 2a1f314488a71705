// The limiter's line: it lets a call out when the limits have room, and then settles what the call used.

import { Heap } from '../collections/heap.ts';
import {
  type Amounts,
  amountsOf,
  type LimitSettings,
  RateLimits,
  type Reservation,
} from '../limits/rate-limits.ts';
import { MINUTE_MS } from '../limits/rate-window.ts';
import type { Clock, Timer } from '../time/clock.ts';
import type { Call, CallContext } from './call.ts';
import { type Cause, failure, type Outcome } from './outcome.ts';
import { type Dispatch, ReportedLimits } from './reported-limits.ts';
import { isRateLimit, mayHaveRun, retryAfterOf } from './triage.ts';
import { type Resolve, WaitingLine } from './waiting-line.ts';

const NO_TOKENS = amountsOf(0, 0);
/** How long an attempt that may have hung holds back the next, while the provider's limits are unknown. */
const HEADERS_WAIT_MS = 1000;

interface PacerSettings extends LimitSettings {
  whenFull: 'wait' | 'refuse';
  follow?: boolean;
}

interface Permit {
  demand: Amounts;
  reservation: Reservation;
  departure: Dispatch | undefined;
}

export class Pacer {
  private readonly limits: RateLimits;
  private readonly reported: ReportedLimits | undefined;
  private readonly countsTokens: boolean;
  private readonly line: WaitingLine<Permit, Outcome>;
  /** Refused attempts' tokens, by when they come back. */
  private readonly returns = new Heap<Reservation>();
  private lastReturnAt = 0;
  private inFlight = 0;
  private lastSentAt = 0;
  private timer: Timer | undefined;

  constructor(
    private readonly settings: PacerSettings,
    private readonly clock: Clock,
    private readonly provider?: string,
  ) {
    this.limits = new RateLimits(settings);
    if (settings.follow) this.reported = new ReportedLimits();
    this.countsTokens = (settings.tpm ?? settings.inputTpm ?? settings.outputTpm) !== undefined;
    this.line = new WaitingLine('limiter', clock, this.resume.bind(this), () => this.admit());
  }

  /** Not async: a million calls may be waiting here, and each would hold a frame. */
  call(context: CallContext, next: Call, waitingSince?: number): Promise<Outcome> {
    if (context.stop.cause) return Promise.resolve(failure(context.stop.cause));
    const demand = this.demandOf(context);
    const wait = this.waitFor(demand);
    if (wait === Number.POSITIVE_INFINITY) return this.turnAway(context, { type: 'limiter' });
    if (wait > 0 && (this.settings.whenFull === 'refuse' || this.outlasts(context.stop.deadlineAt, demand)))
      return this.turnAway(context, { type: 'limiter', retryAfterMs: wait });

    if (wait === 0 && !this.line.first && this.waitForHeaders() <= 0) {
      if (waitingSince !== undefined)
        context.observer.waited?.({ reason: 'limiter', ms: this.clock.now() - waitingSince });
      const permit = this.take(demand);
      return next(this.listening(context, permit)).then((outcome) => this.settle(permit, outcome, false));
    }
    context.stop.isQueued = true;
    const outcome = this.line.join(context, next, waitingSince);
    if (this.line.first === context) this.admit();
    return outcome;
  }

  private async resume(
    resolve: Resolve<Outcome>,
    permit: Permit | undefined,
    context: CallContext,
    next: Call,
  ): Promise<void> {
    // Whatever let the call out of the line finishes first.
    await undefined;
    context.stop.isQueued = false;
    try {
      if (permit) resolve(this.settle(permit, await next(this.listening(context, permit)), true));
      else resolve(failure(context.stop.cause ?? { type: 'cancelled' }));
    } catch (error) {
      resolve(Promise.reject(error));
    }
  }

  /** Until the provider has said what its limits are, attempts go one by one. */
  private waitForHeaders(): number {
    const isAwaited = this.reported?.hasHeard === false && this.inFlight > 0;
    return isAwaited ? this.lastSentAt + HEADERS_WAIT_MS - this.clock.now() : 0;
  }

  private listening(context: CallContext, { departure }: Permit): CallContext {
    if (!departure) return context;
    const onLimits: CallContext['onLimits'] = (reports) => {
      this.reported?.read(reports, departure);
      this.admit();
    };
    return { ...context, onLimits };
  }

  private turnAway({ observer }: CallContext, cause: Cause): Promise<Outcome> {
    observer.turnedAway?.('limiter', this.provider);
    return Promise.resolve(failure(cause));
  }

  private demandOf({ request: { inputTokens, maxTokens, expectedOutputTokens } }: CallContext): Amounts {
    return this.limits.demandOf(inputTokens, maxTokens ?? expectedOutputTokens, maxTokens);
  }

  private waitFor(demand: Amounts): number {
    const now = this.clock.now();
    while (this.nextReturnAt <= now) this.limits.amend(this.returns.pop() as Reservation, NO_TOKENS, now);
    return Math.max(this.limits.waitFor(demand, now), this.reported?.waitFor(demand, now) ?? 0);
  }

  private get nextReturnAt(): number {
    return this.returns.peek()?.priority ?? Number.POSITIVE_INFINITY;
  }

  /** Whether there is sure to be no room before then. Tokens that are not yet settled may come back sooner. */
  private outlasts(deadlineAt: number, demand: Amounts): boolean {
    if (deadlineAt === Number.POSITIVE_INFINITY) return false;
    const now = this.clock.now();
    const isSettled = this.inFlight === 0 && this.returns.size === 0;
    return now + this.limits.waitFor(demand, now, isSettled ? undefined : 'requests') >= deadlineAt;
  }

  private take(demand: Amounts): Permit {
    const now = this.clock.now();
    this.inFlight++;
    this.lastSentAt = now;
    return {
      demand,
      reservation: this.limits.take(demand, now),
      departure: this.reported?.take(demand, now),
    };
  }

  private settle(permit: Permit, outcome: Outcome, hasWaited: boolean): Outcome {
    this.inFlight--;
    const isCorrected = this.countsTokens && this.correct(permit, outcome, hasWaited);
    if (isCorrected || this.reported) this.admit();
    return outcome;
  }

  /** Replaces the estimate with what the attempt used, if that is known. */
  private correct(permit: Permit, outcome: Outcome, hasWaited: boolean): boolean {
    const now = this.clock.now();
    if (outcome.kind === 'failed') {
      const { cause } = outcome;
      const isContended = hasWaited || this.line.first !== undefined;
      // The provider has counted more tokens than we have, so those of the refused attempt are not spare.
      if (!usedNoTokens(cause) || (isContended && isShortOfTokens(cause))) return false;
      if (isContended) this.returnSlowly(permit, retryAfterOf(cause) ?? 0);
      else this.limits.amend(permit.reservation, NO_TOKENS, now);
      return true;
    }
    if (outcome.kind === 'partial' || !outcome.usage) return false;
    const used = amountsOf(outcome.usage.inputTokens, outcome.usage.outputTokens);
    if (this.settings.charge === 'used') this.limits.amend(permit.reservation, used, now);
    else if (this.settings.refund) this.limits.refund(permit.reservation, used, now);
    else return false;
    return true;
  }

  /**
   * Returned at once, a refused attempt's tokens would admit the next in line to be refused too, and so on
   * to the last. So they come back no faster than the limit's own rate, and no sooner than the provider asked.
   */
  private returnSlowly({ demand, reservation }: Permit, retryAfterMs: number): void {
    const { tpm = Infinity, inputTpm = Infinity, outputTpm = Infinity } = this.settings;
    const minutes = Math.max(
      demand.tokens / tpm,
      demand.inputTokens / inputTpm,
      demand.outputTokens / outputTpm,
    );
    const now = this.clock.now();
    this.lastReturnAt = Math.max(this.lastReturnAt, now) + minutes * MINUTE_MS;
    const at = Math.max(this.lastReturnAt, now + retryAfterMs);
    // After a minute the window has forgotten them by itself.
    if (at < now + MINUTE_MS) this.returns.push(at, reservation);
    else this.lastReturnAt -= minutes * MINUTE_MS;
  }

  private admit(): void {
    this.clock.cancel(this.timer);
    for (let first = this.line.first; first; first = this.line.first) {
      const demand = this.demandOf(first);
      const wait = Math.max(this.waitFor(demand), this.waitForHeaders());
      if (wait > 0) {
        this.timer = this.clock.at(Math.min(this.clock.now() + wait, this.nextReturnAt), () => this.admit());
        return;
      }
      this.line.admitFirst(this.take(demand));
    }
  }
}

function usedNoTokens(cause: Cause): boolean {
  return cause.type === 'breaker' || (cause.type === 'status' && !mayHaveRun(cause));
}

/** Providers say in the message which limit a 429 is about. */
function isShortOfTokens(cause: Cause): boolean {
  return isRateLimit(cause) && 'message' in cause && /token/i.test(cause.message);
}
