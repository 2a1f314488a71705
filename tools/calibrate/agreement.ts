// Holds one case's real runs against its virtual ones. Runs of the same number meet the same arrivals,
// faults and jitter, so counts are compared run by run.

import { JOB_ENDS, type Metric, type Metrics } from '../../engine/results/metrics.ts';
import { summarize } from '../../lib/stats/summary.ts';

/** How far the simulated median may be from the measured one, as a share of the measured one. */
export const TOLERANCE = 0.05;

export const TIMES = ['wall_ms', 'latency_p50_ms', 'first_visible_ms'] as const satisfies Metric[];
const OUTCOMES: Metric[] = [
  'jobs',
  ...JOB_ENDS,
  'billed',
  'billed_tokens',
  'wasted_tokens',
  'chunks',
  'timeouts',
  'network_errors',
];
const EFFORT: Metric[] = ['requests', 'rejected', 'max_retries'];

export interface UnequalCount {
  metric: Metric;
  run: number;
  virtual?: number;
  real?: number;
}

export interface Spread {
  median: number;
  min: number;
  max: number;
}

export interface TimeGap {
  metric: Metric;
  virtual: Spread;
  real: Spread;
  /** Negative where the virtual clock is the quicker. */
  gap: number;
  agrees: boolean;
}

export interface Agreement {
  /** The counts that the scenario determines. */
  counted: Metric[];
  unequal: UnequalCount[];
  times: TimeGap[];
  agrees: boolean;
}

export function agreementOf(virtual: Metrics[], real: Metrics[], isRace = false): Agreement {
  const counted = isRace ? OUTCOMES : [...OUTCOMES, ...EFFORT];
  const unequal = counted.flatMap((metric) =>
    real
      .map((run, index) => ({ metric, run: index + 1, virtual: virtual[index]?.[metric], real: run[metric] }))
      .filter((count) => count.virtual !== count.real),
  );
  const times = TIMES.flatMap((metric) => {
    const [simulated, measured] = [spreadOf(virtual, metric), spreadOf(real, metric)];
    // Where only one clock has the time, a count differs too.
    if (!simulated || !measured) return [];
    const gap = simulated.median / measured.median - 1;
    return { metric, virtual: simulated, real: measured, gap, agrees: Math.abs(gap) <= TOLERANCE };
  });
  return { counted, unequal, times, agrees: unequal.length === 0 && times.every(({ agrees }) => agrees) };
}

function spreadOf(runs: Metrics[], metric: Metric): Spread | undefined {
  const values = runs.flatMap((run) => run[metric] ?? []);
  if (values.length === 0) return undefined;
  const { median, min, max } = summarize(values);
  return { median, min, max };
}
