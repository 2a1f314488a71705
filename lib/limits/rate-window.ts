import * as z from 'zod';

export const MINUTE_MS = 60_000;
/** Times are floating point: without this share of slack, waiting exactly as long as told could fall short. */
const ROUNDING = 1e-10;

export const windowKind = z.enum(['bucket', 'fixed', 'sliding']);

export interface Charge {
  readonly at: number;
  amount: number;
  /** A sliding window has let go of it, so it can no longer be corrected. */
  dropped: boolean;
}

/** An allowance for each period. Times passed in never go backwards. */
export abstract class RateWindow {
  constructor(
    readonly limit: number,
    protected readonly periodMs: number,
  ) {}

  /** How long until `amount` fits: 0 if it fits now, infinite if it never can. */
  waitFor(amount: number, now: number): number {
    if (amount > this.limit) return Number.POSITIVE_INFINITY;
    const excess = this.used(now) + amount - this.limit;
    return excess <= ROUNDING * this.limit ? 0 : this.timeToFree(excess, now);
  }

  /** Charges `amount` whether or not it fits. */
  take(amount: number, now: number): Charge {
    const charge = { at: now, amount, dropped: false };
    this.used(now);
    this.add(charge);
    return charge;
  }

  /** Corrects an estimate once the true amount is known. */
  amend(charge: Charge, amount: number, now: number): void {
    this.used(now);
    this.correct(charge, amount - charge.amount);
  }

  /** Also brings the window up to `now`. */
  abstract used(now: number): number;
  /** How long until the whole allowance is back. */
  abstract resetIn(now: number): number;
  protected abstract timeToFree(excess: number, now: number): number;
  protected abstract add(charge: Charge): void;
  protected abstract correct(charge: Charge, change: number): void;
}

/** Starts full, holds a period's allowance and refills continuously. */
class Bucket extends RateWindow {
  private spent = 0;
  private updatedAt = 0;

  used(now: number): number {
    this.spent = Math.max(0, this.spent - ((now - this.updatedAt) * this.limit) / this.periodMs);
    this.updatedAt = now;
    return this.spent;
  }
  resetIn(now: number): number {
    return this.timeToFree(this.used(now));
  }
  protected timeToFree(excess: number): number {
    // To the nanosecond, or a rounding error in 20 s would be announced as 21.
    return Math.round((excess * this.periodMs * 1e6) / this.limit) / 1e6;
  }
  protected add(charge: Charge): void {
    this.spent = Math.min(this.limit, this.spent + charge.amount);
  }
  protected correct(_charge: Charge, change: number): void {
    this.spent = Math.max(0, this.spent + change);
  }
}

/** The whole allowance comes back as each period of the clock begins. */
class Fixed extends RateWindow {
  private spent = 0;
  private start = 0;

  used(now: number): number {
    if (now >= this.start + this.periodMs) {
      this.start = now - (now % this.periodMs);
      this.spent = 0;
    }
    return this.spent;
  }
  resetIn(now: number): number {
    return this.used(now) > 0 ? this.timeToFree(0, now) : 0;
  }
  protected timeToFree(_excess: number, now: number): number {
    return this.start + this.periodMs - now;
  }
  protected add(charge: Charge): void {
    this.spent += charge.amount;
  }
  protected correct(charge: Charge, change: number): void {
    if (charge.at >= this.start) this.spent += change;
  }
}

/** Each charge counts for exactly one period. */
class Sliding extends RateWindow {
  private charges: Charge[] = [];
  private oldest = 0;
  private spent = 0;

  used(now: number): number {
    while (this.oldest < this.charges.length && this.expiry(this.oldest) <= now) this.dropOldest();
    return this.spent;
  }
  resetIn(now: number): number {
    return this.used(now) > 0 ? this.expiry(this.charges.length - 1) - now : 0;
  }
  protected timeToFree(excess: number, now: number): number {
    let index = this.oldest;
    const needed = excess - ROUNDING * this.limit;
    for (let freed = this.amount(index); freed < needed; freed += this.amount(index)) index++;
    return this.expiry(index) - now;
  }
  protected add(charge: Charge): void {
    this.charges.push(charge);
    this.spent += charge.amount;
    // While newer charges fill the window by themselves the oldest cannot matter, which bounds a flood.
    while (this.spent - this.amount(this.oldest) >= this.limit) this.dropOldest();
  }
  protected correct(charge: Charge, change: number): void {
    if (charge.dropped) return;
    charge.amount += change;
    this.spent += change;
  }

  private amount(index: number): number {
    return (this.charges[index] as Charge).amount;
  }
  private expiry(index: number): number {
    return (this.charges[index] as Charge).at + this.periodMs;
  }
  private dropOldest(): void {
    const charge = this.charges[this.oldest++] as Charge;
    this.spent -= charge.amount;
    charge.dropped = true;
    if (this.oldest * 2 < this.charges.length) return;
    this.charges = this.charges.slice(this.oldest);
    this.oldest = 0;
  }
}

export function rateWindow(
  kind: z.output<typeof windowKind>,
  limit: number,
  periodMs = MINUTE_MS,
): RateWindow {
  return new { bucket: Bucket, fixed: Fixed, sliding: Sliding }[kind](limit, periodMs);
}
