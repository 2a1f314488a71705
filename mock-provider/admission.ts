import { Heap } from '../lib/collections/heap.ts';
import { amountsOf, RateLimits, type Reservation } from '../lib/limits/rate-limits.ts';
import type { Generation } from './generation.ts';
import type { NoRoom } from './refusal.ts';
import type { ProviderSettings } from './settings.ts';

const NOTHING_TO_REFUND: Reservation = [];

/** The concurrency limit and the limits a minute. */
export class Admission {
  /** The generations in flight, the next to end first. */
  readonly running = new Heap<Generation>();
  readonly limits: RateLimits | undefined;

  constructor(private readonly settings: ProviderSettings) {
    this.limits = settings.limits && new RateLimits(settings.limits);
  }

  /** Charges the request to the limits, or says why it does not fit. */
  admit(
    inputTokens: number,
    outputTokens: number,
    maxTokens: number | undefined,
    now: number,
  ): NoRoom | Reservation {
    const { limits, running } = this;
    const { concurrency } = this.settings;
    const isFull = concurrency !== 'unlimited' && running.size >= concurrency;
    const forSlot = isFull ? Math.max(0, (running.peek()?.priority ?? now) - now) : 0;
    if (!limits)
      return isFull ? { shortage: 'concurrency', waitMs: forSlot, tooLarge: false } : NOTHING_TO_REFUND;

    const demand = limits.demandOf(inputTokens, outputTokens, maxTokens);
    let forLimits = limits.waitFor(demand, now);
    if (!isFull && forLimits === 0) {
      const reservation = limits.take(demand, now);
      return this.settings.limits?.refund ? reservation : NOTHING_TO_REFUND;
    }
    const shortage = limits.shortageOf(demand, now) ?? 'concurrency';
    if (this.settings.limits?.countRejected) {
      limits.takeRequest(now);
      forLimits = limits.waitFor(demand, now);
    }
    return { shortage, waitMs: Math.max(forSlot, forLimits), tooLarge: !Number.isFinite(forLimits) };
  }

  /** A generation is over, having used this much of its reservation. */
  settle(reservation: Reservation, inputTokens: number, outputTokens: number, now: number): void {
    if (reservation !== NOTHING_TO_REFUND)
      this.limits?.refund(reservation, amountsOf(inputTokens, outputTokens), now);
  }
}
