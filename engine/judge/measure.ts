import { summarize } from '../../lib/stats/summary.ts';
import { tidy } from '../results/derived.ts';
import { valuesOf } from '../results/groups.ts';
import { isEvidenceFor, METRICS, type Metric, type MetricInfo, type Metrics } from '../results/metrics.ts';
import { boundValue, type Expectation, judgedStatistic, type Statistic } from '../scenario/expectation.ts';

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
  /** Set if the bound is on work of which no job was measured. It is then not met, and has no value. */
  unmeasured?: true;
  /** How many runs were left out, because lag spoiled their times. */
  spoiled?: number;
}

/** These say what was measured, so they have a value even where nothing was. */
const OF_UNMEASURED_WORK: Metric[] = ['jobs', 'warmup_jobs', 'warmup_errors', 'cut_at_ms', 'spoiling_lag_ms'];

export function needsMeasuredJobs(metric: Metric): boolean {
  return !OF_UNMEASURED_WORK.includes(metric);
}

/** Says whether no job was measured in any of these runs, as when all arrive in the warm-up. */
export function isUnmeasured(rows: readonly Metrics[]): boolean {
  return rows.length > 0 && rows.every(({ jobs }) => jobs === 0);
}

/**
 * Says whether a class failed out of sight: all its jobs came in the warm-up, and some ended in error. A bound
 * on all work together is then not met. A class that only warms the provider up, and succeeds, hides nothing.
 */
export function failsUnmeasured(classRows: readonly Metrics[]): boolean {
  return isUnmeasured(classRows) && classRows.some(({ warmup_errors }) => warmup_errors);
}

/** Measures an expectation on the runs of one arm, sweep point, clock and class. */
export function measureExpectation(expectation: Expectation, rows: readonly Metrics[]): Measurement {
  const sound = rows.filter((row) => isEvidenceFor(expectation.metric, row));
  const spoiled = rows.length - sound.length;
  if (spoiled === 0) return measureRuns(expectation, rows);
  if (sound.length > 0) return { ...measureRuns(expectation, sound), spoiled };
  // Lag makes times worse. So a bound that was kept in spite of it holds, but a miss shows nothing.
  const despiteLag = measureRuns(expectation, rows);
  const { better } = METRICS[expectation.metric] as MetricInfo;
  const lagCouldHelp = (better === 'higher' ? expectation.max : expectation.min) !== undefined;
  return despiteLag.passed && !lagCouldHelp ? despiteLag : { ...measureRuns(expectation, []), spoiled };
}

function measureRuns(expectation: Expectation, rows: readonly Metrics[]): Measurement {
  const { metric } = expectation;
  const over = judgedStatistic(expectation);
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
  if (needsMeasuredJobs(metric) && isUnmeasured(rows)) return { passed: false, unmeasured: true, ...known };
  if (values.length * 2 <= runs || (over !== 'median' && lacking.length > 0))
    return { passed: false, ...known };
  const { median, mean } = summarize(values);
  const worst = values.reduce((one, other) => (excess(other) > excess(one) ? other : one));
  const value = { median, mean: tidy(mean), worst }[over];
  return { passed: excess(value) <= 0, value, ...known };
}
