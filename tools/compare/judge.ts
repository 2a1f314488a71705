// The guard's judgement: which metrics changed between two sets of runs, and which changes fail it.

import { mean } from 'simple-statistics';
import { metricVerdict, tidy } from '../../engine/results/derived.ts';
import { degradedShare, incompleteShare, keyOf, valuesOf } from '../../engine/results/groups.ts';
import { isEvidenceFor, METRIC_NAMES, type Metric } from '../../engine/results/metrics.ts';
import type { Fields, RowKey } from '../../engine/results/tables.ts';
import {
  type Difference,
  independentDifference,
  judgeFamily,
  MIN_RUNS,
  pairedDifference,
} from '../../lib/stats/difference.ts';
import { runsToDetect } from './power.ts';

/** These describe only the jobs that got somewhere, so a policy can improve them by giving up. */
export const LATENCIES: Metric[] = METRIC_NAMES.filter((metric) => /^(first_visible|latency)_/.test(metric));
const BILLS: Metric[] = ['billed', 'billed_tokens', 'cost'];
/** A greater rise of the pooled error rate fails on equal seeds, whether it is detected or not. */
const TOLERATED_RISE = 0.01;

export type Sides<T> = { base: T; new: T };

export interface Subject extends RowKey {
  experiment: string;
  class?: string;
  /** If only the new folder has this experiment, arm, class or sweep point, this is the one whose place it takes. */
  replaces?: Pick<Subject, 'experiment' | 'arm' | 'point' | 'class'>;
  /** Set where the jobs of the warm-up are counted together with the measured ones. */
  with_warmup?: true;
}

/** What both folders ran. One that `replaces` another, or is `with_warmup`, is judged on `error_rate` alone. */
export interface Match extends Subject {
  runs: Sides<Fields<'runs'>[]>;
}

/** One metric of one match. `base` and `new` are means over the runs. */
export interface Comparison extends Subject {
  metric: Metric;
  paired: boolean;
  n: number;
  base: number;
  new?: number;
  difference?: number;
  ci_low?: number;
  ci_high?: number;
  ratio?: number;
  p_adjusted?: number;
  /** The error rate, pooled over the runs. */
  not_completed: Sides<number>;
  degraded: Sides<number>;
  /** In a run, on average. Users who wait longer send fewer. */
  jobs: Sides<number>;
  verdict: ReturnType<typeof metricVerdict> | 'too-few-runs' | 'vanished' | 'undecided';
  /** For `undecided`: about how many runs would detect a rise of this size. */
  runs_needed?: number;
  regression: boolean;
}

/** Every comparison is of one corrected family, so that the whole guard has one chance of a false alarm. */
export function compareRuns(matches: Match[], metrics: Metric[], threshold: number): Comparison[] {
  const byClass = new Set(
    matches.filter((match) => match.class !== undefined && !match.replaces).map(armKey),
  );
  const measured = matches.flatMap((match) => measure(match, metricsToJudge(match, byClass, metrics)));
  const tests = measured.flatMap(({ test }) => test ?? []);
  const judgements = new Map(judgeFamily(tests).map((judgement, index) => [tests[index], judgement]));

  return measured.map(({ test, ...figures }) => {
    if (!test) return { ...figures, verdict: 'vanished', regression: true };
    const { low, high, pAdjusted, detected = false } = judgements.get(test) ?? {};
    const verdict =
      test.n < MIN_RUNS ? 'too-few-runs' : metricVerdict(figures.metric, test.difference, detected);
    const comparison: Comparison = {
      ...figures,
      difference: tidy(test.difference),
      ci_low: tidy(low),
      ci_high: tidy(high),
      ratio: tidy(test.ratio),
      p_adjusted: tidy(pAdjusted),
      verdict,
      regression: verdict === 'worse' && tidy(unexplained(figures, test)) > tidy(threshold * figures.base),
    };
    // A replacement is meant to differ, so only a rise of over a point counts against it.
    if (figures.replaces) comparison.regression = verdict === 'worse' && errorsRise(comparison);
    // A collapse in a few runs is too noisy to detect, and too grave to pass. But on other seeds it can be luck.
    if (figures.metric !== 'error_rate' || !figures.paired || !errorsRise(comparison)) return comparison;
    return verdict === 'worse'
      ? { ...comparison, regression: true }
      : {
          ...comparison,
          verdict: 'undecided',
          runs_needed: runsToDetect(test, tests.length),
          regression: true,
        };
  });
}

/** Classes are judged apart, because a latency pooled over them moves with their mix and describes neither. */
function metricsToJudge(match: Match, byClass: Set<string>, metrics: Metric[]): Metric[] {
  if (match.replaces || match.with_warmup) return ['error_rate'];
  const isPooled = match.class === undefined && byClass.has(armKey(match));
  return isPooled ? metrics.filter((metric) => !LATENCIES.includes(metric)) : metrics;
}

function armKey(match: Match): string {
  return match.experiment + keyOf(match);
}

/** The size of a change, less the part of a bill that only pays for the jobs that no longer fail. */
function unexplained({ metric, base, not_completed: errors }: Measured, { difference }: Difference): number {
  if (!BILLS.includes(metric) || errors.new >= errors.base) return Math.abs(difference);
  return errors.base === 1 ? 0 : difference - (base * (errors.base - errors.new)) / (1 - errors.base);
}

export function errorsRise({ not_completed: errors }: Comparison): boolean {
  return tidy(errors.new - errors.base) > TOLERATED_RISE;
}

type Measured = Omit<Comparison, 'verdict' | 'regression'> & { test?: Difference };

function measure({ runs, ...subject }: Match, metrics: Metric[]): Measured[] {
  const pairs = pairsOf(runs);
  const paired = pairs.length > 0;
  const compared = paired ? sidesOf(pairs) : runs;
  const onEachSide = (figure: (rows: Fields<'runs'>[]) => number): Sides<number> => ({
    base: tidy(figure(compared.base)),
    new: tidy(figure(compared.new)),
  });
  const shared = {
    ...subject,
    paired,
    not_completed: onEachSide(incompleteShare),
    degraded: onEachSide(degradedShare),
    jobs: onEachSide((rows) => mean(rows.map(({ jobs = 0 }) => jobs))),
  };
  return metrics.flatMap((metric): Measured[] => {
    if (hasVanished(compared, metric)) {
      return [
        { ...shared, metric, n: compared.new.length, base: tidy(mean(valuesOf(compared.base, metric))) },
      ];
    }
    const isUsable = (row: Fields<'runs'>): boolean =>
      row[metric] !== undefined && isEvidenceFor(metric, row);
    const usable = paired
      ? sidesOf(pairs.filter((pair) => isUsable(pair.base) && isUsable(pair.new)))
      : { base: runs.base.filter(isUsable), new: runs.new.filter(isUsable) };
    const [before, after] = [valuesOf(usable.base, metric), valuesOf(usable.new, metric)];
    if (before.length === 0 || after.length === 0) return [];
    const test = (paired ? pairedDifference : independentDifference)(before, after);
    return [{ ...shared, metric, n: test.n, base: tidy(mean(before)), new: tidy(mean(after)), test }];
  });
}

/** Runs with the same seed and number met the same arrivals and faults. */
function pairsOf(runs: Match['runs']): Sides<Fields<'runs'>>[] {
  const earlier = new Map(runs.base.map((row) => [`${row.seed} ${row.run}`, row]));
  return runs.new.flatMap((row) => {
    const base = earlier.get(`${row.seed} ${row.run}`);
    return base ? [{ base, new: row }] : [];
  });
}

function sidesOf<T>(pairs: Sides<T>[]): Sides<T[]> {
  return { base: pairs.map((pair) => pair.base), new: pairs.map((pair) => pair.new) };
}

/** A latency that only some runs had could be gone by luck, so that is left to the test of `error_rate`. */
function hasVanished(runs: Match['runs'], metric: Metric): boolean {
  return (
    LATENCIES.includes(metric) &&
    Math.min(runs.base.length, runs.new.length) >= MIN_RUNS &&
    valuesOf(runs.base, metric).length === runs.base.length &&
    valuesOf(runs.new, metric).length === 0
  );
}
