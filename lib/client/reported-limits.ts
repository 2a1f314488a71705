import type { Amounts, Counted } from '../limits/rate-limits.ts';
import { MINUTE_MS } from '../limits/rate-window.ts';
import { LIMIT_NAMES, type LimitReport } from './dialects/limit-headers.ts';

/** The share of a reported limit that is used. The rest absorbs wrong estimates and other clients. */
const USABLE = 0.95;

/** When a request left, and how much had left by then, itself included. */
export interface Dispatch {
  at: number;
  sent: Amounts;
}

/** A provider's limits as its headers tell them, each taken for a bucket that refills in a minute. */
export class ReportedLimits {
  private readonly buckets = new Map<Counted, { limit: number; used: number; at: number }>();
  private readonly sent: Amounts = { requests: 0, tokens: 0, inputTokens: 0, outputTokens: 0 };
  /** The number of the latest request whose response has been read. */
  private latest = 0;

  get hasHeard(): boolean {
    return this.latest > 0;
  }

  waitFor(demand: Amounts, now: number): number {
    let wait = 0;
    for (const [counted, { limit, used, at }] of this.buckets) {
      // What can never fit waits for a full bucket, and gets the provider's own refusal.
      const excess = used - Math.max(0, limit * USABLE - demand[counted]);
      if (excess > 0) wait = Math.max(wait, Math.ceil(at + (excess * MINUTE_MS) / limit - now));
    }
    return wait;
  }

  take(demand: Amounts, now: number): Dispatch {
    for (const [counted] of LIMIT_NAMES) this.sent[counted] += demand[counted];
    for (const [counted, bucket] of this.buckets) {
      bucket.used =
        Math.max(0, bucket.used - ((now - bucket.at) * bucket.limit) / MINUTE_MS) + demand[counted];
      bucket.at = now;
    }
    return { at: now, sent: { ...this.sent } };
  }

  /** Headers tell how things stood when their request arrived, so what has left since is added. */
  read(reports: LimitReport[], { at, sent }: Dispatch): void {
    if (sent.requests < this.latest) return;
    this.latest = sent.requests;
    for (const { counted, limit, remaining } of reports) {
      const used = Math.max(0, limit - remaining) + this.sent[counted] - sent[counted];
      this.buckets.set(counted, { limit, used, at });
    }
  }
}
