import { studentQuantile } from '../../lib/stats/student.ts';
import { summarize } from '../../lib/stats/summary.ts';
import type { Constraint } from './constraints.ts';

/** `low` and `high` are a 95% interval, where the statistic has one. */
export interface Estimate {
  value: number;
  low?: number;
  high?: number;
}

export function estimateStatistic({ over, side }: Constraint, values: number[]): Estimate | undefined {
  const finite = values.filter(Number.isFinite);
  if (finite.length * 2 <= values.length || (over !== 'median' && finite.length < values.length))
    return undefined;
  const { median, low, high, min, max } = summarize(finite);
  if (over === 'median') return { value: median, low, high };
  if (over === 'worst') return { value: side === 'max' ? max : min };
  const mean = estimateMean(finite) as Estimate;
  return mean.low === undefined ? mean : { ...mean, low: Math.max(0, mean.low) };
}

export function estimateMean(values: number[]): Estimate | undefined {
  if (values.length === 0 || !values.every(Number.isFinite)) return undefined;
  const { n, mean, sd } = summarize(values);
  if (!sd) return { value: mean };
  const margin = (studentQuantile(0.975, n - 1) * sd) / Math.sqrt(n);
  return { value: mean, low: mean - margin, high: mean + margin };
}
