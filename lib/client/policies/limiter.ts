import * as z from 'zod';
import { limitShape, RATE_KEYS, type Rates, rateShape } from '../../limits/rate-limits.ts';
import { windowKind } from '../../limits/rate-window.ts';
import { duration } from '../../time/duration.ts';
import { definePolicy } from '../call.ts';
import { Pacer } from '../pacer.ts';
import { sleep } from '../stop.ts';

/** A minute's allowance spent at once would leave an urgent call nothing to be first in line for. */
const PER_WITH_PRIORITIES_MS = 10_000;

const share = z
  .string()
  .regex(
    /^(?=.*[1-9])\d{1,4}(\.\d{1,10})? ?%$/,
    "must be a number, or a share of the provider's limit such as 95%",
  );

const limiterOptions = z
  .strictObject({
    ...limitShape,
    ...rateShape(z.union([z.number().min(1), share])),
    window: windowKind
      .default('sliding')
      .describe('How the minute is counted. `sliding` is safe whichever the provider uses'),
    whenFull: z
      .enum(['wait', 'refuse'])
      .default('wait')
      .describe('Whether a call waits in line (`wait`) or fails (`refuse`)'),
    follow: z.boolean().optional().describe("Paces by the provider's rate-limit headers"),
    shared: z.boolean().optional().describe('One limiter for all clients'),
    roundTrip: duration.optional().describe('What it takes each attempt to ask a shared limiter'),
  })
  .refine(
    (options) => options.follow || RATE_KEYS.some((key) => options[key] !== undefined),
    'needs rpm, tpm, inputTpm, outputTpm or follow: true',
  )
  .refine(({ shared, roundTrip }) => shared || !roundTrip, {
    path: ['roundTrip'],
    error: 'needs shared: true',
  })
  .describe('Paces attempts, retries included');
export type LimiterOptions = z.output<typeof limiterOptions>;

export const limiter = definePolicy({
  options: limiterOptions,
  wrap(next, options, clock, { id, fleet, provider, limits }) {
    const { shared, roundTrip, per = fleet.hasPriorities ? PER_WITH_PRIORITIES_MS : undefined } = options;
    // Spread into a literal, each run's settings would have a new shape, and V8 would compile the pacer again.
    const settings = Object.assign({}, options, ratesOf(options, limits), { per });
    const make = (): Pacer => new Pacer(settings, clock, provider);
    const pacer = shared ? fleet.share(id, make) : make();
    if (!roundTrip) return (context) => pacer.call(context, next);
    return async (context) => {
      const since = clock.now();
      const { stop } = context;
      stop.isQueued = true;
      if (!stop.cause) await sleep(clock, roundTrip, stop);
      stop.isQueued = false;
      return pacer.call(context, next, since);
    };
  },
});

/** With each share turned into a number, which is NaN where the provider has no such limit. */
export function ratesOf(
  options: LimiterOptions,
  limits: Rates = {},
): Record<keyof Rates, number | undefined> {
  const rates = RATE_KEYS.map((key) => {
    const rate = options[key];
    return [
      key,
      typeof rate === 'string' ? (Number.parseFloat(rate) * (limits[key] ?? Number.NaN)) / 100 : rate,
    ];
  });
  return Object.fromEntries(rates);
}
