// How requests count against limits a minute: one set of keys and rules for the provider and the limiter.

import * as z from 'zod';
import { positiveDuration } from '../time/duration.ts';
import { type Charge, MINUTE_MS, type RateWindow, rateWindow, type windowKind } from './rate-window.ts';
import { tokenCharge } from './token-charge.ts';

/** What each key limits. */
export const COUNTED = {
  rpm: 'requests',
  tpm: 'tokens',
  inputTpm: 'inputTokens',
  outputTpm: 'outputTokens',
} as const;
export type RateKey = keyof typeof COUNTED;
export type Counted = (typeof COUNTED)[RateKey];
export type Rates = { [Key in RateKey]?: number };
export const RATE_KEYS = Object.keys(COUNTED) as RateKey[];

export function rateShape<Rate extends z.ZodType>(rate: Rate): Record<RateKey, z.ZodOptional<Rate>> {
  return {
    rpm: rate.optional().describe('Requests a minute'),
    tpm: rate.optional().describe('Tokens a minute'),
    inputTpm: rate.optional().describe('Input tokens a minute'),
    outputTpm: rate.optional().describe('Output tokens a minute'),
  };
}

/** All but `window`, whose default differs between the two sides. */
export const limitShape = {
  ...rateShape(z.number().min(1)),
  per: positiveDuration
    .refine((ms) => ms <= MINUTE_MS, 'must be at most 1m')
    .optional()
    .describe("Also holds each period of this length to its share of the minute's limits"),
  perCounts: z
    .enum(['all', 'requests'])
    .optional()
    .describe('Whether `per` holds `all` limits, or only that of `requests`, as on Azure. Default: `all`'),
  charge: tokenCharge.default('used'),
  refund: z.boolean().optional().describe('Returns the unused part of a reservation when the answer ends'),
};

export type LimitSettings = z.output<z.ZodObject<typeof limitShape>> & {
  window: z.output<typeof windowKind>;
};

/** What a request counts for against each limit. */
export type Amounts = Record<Counted, number>;
/** What `take` charged, for correcting it later. */
export type Reservation = readonly Charge[];

interface Meter {
  counted: Counted;
  window: RateWindow;
  /** A request above a short period's share would never fit, so it counts as the whole period instead. */
  most: number;
}

export function amountsOf(inputTokens: number, outputTokens: number): Amounts {
  return { requests: 1, tokens: inputTokens + outputTokens, inputTokens, outputTokens };
}

/** `amounts[counted]`, which V8 looks up many times more slowly. */
function amountOf(amounts: Amounts, counted: Counted): number {
  if (counted === 'requests') return amounts.requests;
  if (counted === 'tokens') return amounts.tokens;
  return counted === 'inputTokens' ? amounts.inputTokens : amounts.outputTokens;
}

export class RateLimits {
  /** The minute's windows, which are what headers report. */
  readonly windows: { [Name in Counted]?: RateWindow } = {};
  private readonly meters: Meter[] = [];

  constructor(private readonly settings: LimitSettings) {
    const { per = MINUTE_MS, perCounts = 'all', window: kind } = settings;
    for (const key of RATE_KEYS) {
      const limit = settings[key];
      if (limit === undefined) continue;
      const counted = COUNTED[key];
      const window = rateWindow(kind, limit);
      this.windows[counted] = window;
      this.meters.push({ counted, window, most: Number.POSITIVE_INFINITY });
      const most = (limit * per) / MINUTE_MS;
      if (per < MINUTE_MS && (perCounts === 'all' || perCounts === counted))
        this.meters.push({ counted, window: rateWindow(kind, most, per), most });
    }
  }

  /** What a request is charged on arrival. */
  demandOf(inputTokens: number, outputTokens: number, maxTokens: number | undefined): Amounts {
    const { charge } = this.settings;
    const output = charge === 'used' ? outputTokens : (maxTokens ?? outputTokens);
    const tokens = charge === 'larger' ? Math.max(inputTokens, maxTokens ?? 0) : inputTokens + output;
    return { requests: 1, tokens, inputTokens, outputTokens: output };
  }

  /** How long until it fits every limit, or `only` one: 0 if it fits now, infinite if it never can. */
  waitFor(demand: Amounts, now: number, only?: Counted): number {
    let wait = 0;
    for (const { counted, window, most } of this.meters) {
      if (only && only !== counted) continue;
      wait = Math.max(wait, window.waitFor(Math.min(most, amountOf(demand, counted)), now));
    }
    return wait;
  }

  /** The limit that it can never fit, or else the first that it does not fit now. */
  shortageOf(demand: Amounts, now: number): Counted | undefined {
    let first: Counted | undefined;
    for (const { counted, window, most } of this.meters) {
      const wait = window.waitFor(Math.min(most, amountOf(demand, counted)), now);
      if (wait === Number.POSITIVE_INFINITY) return counted;
      if (wait > 0) first ??= counted;
    }
    return first;
  }

  /** Charges it whether or not it fits. */
  take(demand: Amounts, now: number): Reservation {
    return this.meters.map(({ counted, window, most }) =>
      window.take(Math.min(most, amountOf(demand, counted)), now),
    );
  }

  /** Charges a request that was rejected, and so used no tokens. */
  takeRequest(now: number): void {
    for (const { counted, window, most } of this.meters)
      if (counted === 'requests') window.take(Math.min(most, 1), now);
  }

  /** Replaces the tokens charged with `amounts`. Once for each reservation. */
  amend(reservation: Reservation, amounts: Amounts, now: number): void {
    this.meters.forEach(({ counted, window, most }, index) => {
      if (counted !== 'requests')
        window.amend(reservation[index] as Charge, Math.min(most, amountOf(amounts, counted)), now);
    });
  }

  /** Returns what was charged and not `used`. Once for each reservation. */
  refund(reservation: Reservation, used: Amounts, now: number): void {
    this.meters.forEach(({ counted, window }, index) => {
      const charge = reservation[index] as Charge;
      if (amountOf(used, counted) < charge.amount) window.amend(charge, amountOf(used, counted), now);
    });
  }
}
