import { summarize } from '../../lib/stats/summary.ts';
import { tidy } from '../results/derived.ts';
import { valuesOf } from '../results/groups.ts';
import { METRICS, type Metrics } from '../results/metrics.ts';
import { boundValue, type Expectation, type Statistic } from '../scenario/expectation.ts';

export interface Measurement {
  passed: boolean;
  over: Statistic;
  /** There is no value if too many runs lack the metric: half of them for a median, and otherwise any. */
  value?: number;
  min?: number;
  max?: number;
  /** These are the values of the runs that have the metric, in order. */
  values: number[];
  runs: number;
  /** How many runs are out of bounds, or lack the metric. */
  breaking: number;
}

/** Measures an expectation on the runs of one arm, sweep point, clock and class. */
export function measureExpectation(expectation: Expectation, rows: readonly Metrics[]): Measurement {
  const { metric, over = 'median' } = expectation;
  const [min, max] = [expectation.min, expectation.max].map((bound) =>
    bound === undefined ? undefined : boundValue(bound, METRICS[metric].unit),
  );
  /** How far outside the bounds a value is; negative inside them. */
  const excess = (value: number): number =>
    Math.max(value - (max ?? Number.POSITIVE_INFINITY), (min ?? Number.NEGATIVE_INFINITY) - value);
  const values = valuesOf(rows, metric);
  // A run in which no job arrived lacks a latency through no fault of the arm's.
  const lacking = rows.filter((row) => row[metric] === undefined && (row.jobs !== 0 || values.length === 0));
  const runs = values.length + lacking.length;
  const breaking = lacking.length + values.filter((value) => excess(value) > 0).length;
  const known = { over, min, max, values, runs, breaking };
  if (values.length * 2 <= runs || (over !== 'median' && lacking.length > 0))
    return { passed: false, ...known };
  const { median, mean } = summarize(values);
  const worst = values.reduce((one, other) => (excess(other) > excess(one) ? other : one));
  const value = { median, mean: tidy(mean), worst }[over];
  return { passed: excess(value) <= 0, value, ...known };
}
