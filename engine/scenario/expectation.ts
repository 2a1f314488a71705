import * as z from 'zod';
import { metricName } from '../results/claim.ts';
import { JOB_ENDS, type Metric, type Unit } from '../results/metrics.ts';
import { sweepPoint, tableValue } from '../results/point.ts';

const bound = z.union([z.number(), z.string()]).optional();

export const expectation = z
  .strictObject({
    arm: z.string().optional().describe('The arm that must keep it; default: every arm'),
    metric: metricName,
    class: z.string().optional().describe('The class that must keep it; default: all work together'),
    min: bound.describe(
      'The least allowed. A time is a duration or milliseconds, and a share a percentage or from 0 to 1',
    ),
    max: bound.describe('The most allowed, written as `min` is. At least one of the two is needed'),
    over: z
      .enum(['median', 'mean', 'worst'])
      .optional()
      .describe(
        'The statistic of the runs that must keep the bounds; default: `mean` for how jobs end, else `median`',
      ),
    at: sweepPoint
      .optional()
      .describe('The values of swept paths at which it applies; default: every sweep point'),
  })
  .refine(({ min, max }) => min !== undefined || max !== undefined, 'needs min, max or both');
export type Expectation = z.output<typeof expectation>;
export type Statistic = NonNullable<Expectation['over']>;

/** These count how jobs ended. Their median would be 0 even if nearly half of the runs collapsed. */
const JUDGED_ON_THE_MEAN: Metric[] = [
  ...JOB_ENDS,
  'error_rate',
  'goodput',
  'truncated',
  'partial',
  'cancelled',
  'warmup_errors',
];

/** Gives the statistic of the runs that must keep an expectation's bounds. */
export function judgedStatistic({ metric, over }: Pick<Expectation, 'metric' | 'over'>): Statistic {
  return over ?? (JUDGED_ON_THE_MEAN.includes(metric) ? 'mean' : 'median');
}

/** A bound as the tables hold its unit, or NaN if it is not of that unit. */
export function boundValue(bound: number | string, unit: Unit): number {
  if (typeof bound === 'number') return bound;
  // Moving the point in the text keeps 0.7% equal to 7 / 1000, which a division would not.
  if (unit === 'share') return Number(`${/^(\d*\.?\d+) ?%$/.exec(bound)?.[1]}e-2`);
  const ms = unit === 'ms' && tableValue(bound);
  return typeof ms === 'number' ? ms : Number.NaN;
}
