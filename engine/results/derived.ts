// The tables that are worked out from runs.csv alone.

import { type Difference, judgeFamily, MIN_RUNS, pairedDifference } from '../../lib/stats/difference.ts';
import { summarize } from '../../lib/stats/summary.ts';
import { groupRows, keyOf, valuesOf } from './groups.ts';
import { isEvidenceFor, METRIC_NAMES, METRICS, type Metric, type MetricInfo } from './metrics.ts';
import type { Row, RowKey } from './tables.ts';

export const JUDGED_METRICS: Metric[] = METRIC_NAMES.filter((metric) => 'better' in METRICS[metric]);

/** Drops the last digits, which are floating-point noise and may differ between machines. */
export function tidy<T extends number | undefined>(value: T): T {
  return (value === undefined ? value : Number(value.toPrecision(10))) as T;
}

export function metricVerdict(
  metric: Metric,
  difference: number,
  detected: boolean,
): 'better' | 'worse' | 'no-difference-detected' {
  if (!detected) return 'no-difference-detected';
  return difference > 0 === ((METRICS[metric] as MetricInfo).better === 'higher') ? 'better' : 'worse';
}

/** Version 0.1.0 wrote `no-difference-detected` for too few runs as well. */
export function verdictIn({ n, verdict }: Row<'comparison'>): string {
  return n < MIN_RUNS ? 'too-few-runs' : verdict;
}

// A wide sweep has a million of these rows, so their keys are written out: spreading would make larger
// objects.

export function summaryRows(runs: readonly Row<'runs'>[]): Row<'summary'>[] {
  return groupRows(runs).flatMap(({ arm, clock, point, rows }) =>
    METRIC_NAMES.map((metric) => {
      const values = valuesOf(rows, metric);
      if (values.length === 0) return { arm, clock, point, metric, n: 0 };
      const { n, mean, sd, median, min, max, low, high } = summarize(values);
      return {
        arm,
        clock,
        point,
        metric,
        n,
        mean: tidy(mean),
        sd: tidy(sd),
        median: tidy(median),
        min,
        max,
        ci_low: tidy(low),
        ci_high: tidy(high),
      };
    }),
  );
}

/**
 * Compares each arm with the baseline, run by run. One correction covers every arm, sweep point and metric on
 * a clock, so together they have a 5% chance of any false alarm.
 */
export function comparisonRows(runs: readonly Row<'runs'>[], baseline: string): Row<'comparison'>[] {
  return (['virtual', 'real'] as const).flatMap((clock) => {
    const family = pairedTests(
      runs.filter((row) => row.clock === clock),
      baseline,
    );
    const judgements = judgeFamily(family.map(({ test }) => test));
    return family.map(({ key, metric, test }, index) => {
      const { low, high, pAdjusted, detected } = judgements[index] as (typeof judgements)[number];
      return {
        arm: key.arm,
        clock,
        point: key.point,
        baseline,
        metric,
        n: test.n,
        difference: tidy(test.difference),
        ci_low: tidy(low),
        ci_high: tidy(high),
        ratio: tidy(test.ratio),
        p_adjusted: pAdjusted === undefined ? undefined : Number(pAdjusted.toPrecision(4)),
        verdict: test.n < MIN_RUNS ? 'too-few-runs' : metricVerdict(metric, test.difference, detected),
      };
    });
  });
}

/** A test for each arm, sweep point and judged metric, on the runs that are evidence for it in both arms. */
function pairedTests(
  runs: readonly Row<'runs'>[],
  baseline: string,
): { key: RowKey; metric: Metric; test: Difference }[] {
  const groups = groupRows(runs);
  const byKey = new Map(groups.map((group) => [keyOf(group), group]));
  return groups
    .filter(({ arm }) => arm !== baseline)
    .flatMap(({ rows, ...key }) => {
      const baseRuns = new Map(
        byKey.get(keyOf({ ...key, arm: baseline }))?.rows.map((row) => [row.run, row]),
      );
      return JUDGED_METRICS.flatMap((metric) => {
        const isUsable = (row: Row<'runs'> | undefined): boolean =>
          row?.[metric] !== undefined && isEvidenceFor(metric, row);
        const paired = rows.filter((row) => isUsable(row) && isUsable(baseRuns.get(row.run)));
        if (paired.length === 0) return [];
        const before = paired.map((row) => baseRuns.get(row.run)?.[metric] as number);
        return { key, metric, test: pairedDifference(before, valuesOf(paired, metric)) };
      });
    });
}
