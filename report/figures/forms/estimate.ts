// One metric over one arm's runs, and the finding that a set of them supports.

import { valuesOf } from '../../../engine/results/groups.ts';
import { JOB_ENDS, METRICS, type Metric, type Metrics } from '../../../engine/results/metrics.ts';
import { isAt, type Point } from '../../../engine/results/point.ts';
import { type Summary, summarize } from '../../../lib/stats/summary.ts';
import type { Wording } from '../../wording/wording.ts';
import type { StyledArm } from '../data/arms.ts';
import type { Experiment } from '../data/experiment.ts';
import { extremes } from './form-input.ts';
import { tellShortfall, wholeShare } from './shortfall.ts';

const LEAST_TELLING_RATIO = 1.4;
const COUNTS_JOBS: Metric[] = [...JOB_ENDS, 'truncated', 'partial', 'cancelled'];

export interface ArmRuns {
  arm: StyledArm;
  rows: (Metrics & { run: number })[];
}

/** Undefined if the metric applies to none of the runs. */
export function estimate(rows: Metrics[], metric: Metric): Summary | undefined {
  const values = valuesOf(rows, metric);
  if (values.length === 0) return undefined;
  const summary = summarize(values);
  // The interval of a few runs can reach past what is possible.
  return { ...summary, high: summary.high && Math.min(summary.high, ceilingOf(rows, metric)) };
}

function ceilingOf(rows: Metrics[], metric: Metric): number {
  if (METRICS[metric].unit === 'share') return 1;
  if (!COUNTS_JOBS.includes(metric)) return Number.POSITIVE_INFINITY;
  return valuesOf(rows, 'jobs').reduce((most, jobs) => Math.max(most, jobs), 0);
}

/** A time can be made to look good by giving up, so the share not completed goes wherever one does. */
export function isTime(metric: Metric): boolean {
  return METRICS[metric].unit === 'ms';
}

export function describeEstimate(words: Wording, metric: Metric, { median, low, high }: Summary): string {
  const { unit } = METRICS[metric];
  const value = words.value(median, unit);
  if (low === undefined || high === undefined || low === high) return value;
  return words.say('estimate', { value, interval: words.range(low, high, unit) });
}

/** The first metric on which the arms' medians differ, or else the first that is not zero, or that applies. */
export function tellingMetric(metrics: Metric[], samples: ArmRuns[]): Metric {
  const kinds = (metric: Metric): number =>
    new Set(samples.flatMap(({ rows }) => estimate(rows, metric)?.median ?? [])).size;
  return (metrics.find((each) => kinds(each) > 1) ??
    metrics.find((each) => samples.some(({ rows }) => estimate(rows, each)?.median)) ??
    metrics.find((each) => kinds(each) > 0) ??
    metrics[0]) as Metric;
}

/**
 * Two sweep points stand for the rest in a title: the first, and one at which another arm has the lowest
 * median, or else the last.
 */
export function tellingEnds<T>(all: T[], metric: Metric, samplesOf: (each: T) => ArmRuns[]): T[] {
  const lowestAt = (each: T): StyledArm | undefined =>
    extremes(samplesOf(each), ({ rows }) => estimate(rows, metric)?.median ?? Number.MAX_VALUE)[0]?.arm;
  const [first, ...rest] = all as [T, ...T[]];
  const lowest = lowestAt(first);
  const other = rest.findLast((each) => lowestAt(each) !== lowest) ?? rest.at(-1);
  return other ? [first, other] : [first];
}

/** The lowest and the highest median. Their ratio is stated only if it is large and the intervals lie apart. */
export function contrast(words: Wording, metric: Metric, samples: ArmRuns[]): string {
  const { unit } = METRICS[metric];
  const estimated = samples.flatMap(({ arm, rows }) => {
    const summary = estimate(rows, metric);
    return summary
      ? {
          ...summary,
          name: words.quotedArm(arm),
          missing: 1 - wholeShare(rows),
          shortfall: tellShortfall(words, rows),
        }
      : [];
  });
  // Of arms that tie, the one that completes more is the better.
  const [least, most] = extremes(
    estimated.toSorted((a, b) => a.missing - b.missing),
    ({ median }) => median,
  );
  if (!least) return words.say('finding.no-value');
  const tiedWith = (end: typeof least): string[] =>
    estimated
      .filter(({ median, shortfall }) => median === end.median && shortfall === end.shortfall)
      .map(({ name }) => name);
  const isEven = estimated.every(({ shortfall }) => shortfall === least.shortfall);
  const describe = (end: typeof least): string => {
    const text = words.say('finding.with', {
      value: words.value(end.median, unit),
      arm: nameArms(words, tiedWith(end)),
    });
    const goesUnsaid = isEven || (least.missing === 0 && most?.missing === 0);
    return goesUnsaid ? text : words.say('finding.incomplete', { text, shortfall: end.shortfall });
  };
  const stated = (text: string): string =>
    isEven && least.missing > 0
      ? words.say('finding.all-incomplete', { text, shortfall: least.shortfall })
      : text;

  if (most && tiedWith(least).length === samples.length)
    return stated(words.say('finding.same', { value: words.value(least.median, unit) }));
  if (!most || tiedWith(least).includes(most.name)) return stated(describe(least));
  const isAll = tiedWith(least).length + tiedWith(most).length === estimated.length;
  const text = words.say(isAll ? 'finding.pair' : 'finding.span', {
    least: describe(least),
    most: describe(most),
  });
  if (least.high === undefined || most.low === undefined) return stated(text);
  if (least.high >= most.low) return stated(words.say('finding.overlap', { text }));
  const ratio = most.median / least.median;
  const isTelling = least.missing === most.missing && ratio >= LEAST_TELLING_RATIO && Number.isFinite(ratio);
  return stated(
    isTelling
      ? words.say('finding.ratio', { text, ratio: words.value(Number(ratio.toPrecision(2)), 'ratio') })
      : text,
  );
}

function nameArms(words: Wording, names: string[]): string {
  const [first = '', second] = names;
  if (names.length > 2) return words.say('finding.many-arms', { n: names.length });
  return second ? words.say('finding.two-arms', { first, second }) : first;
}

/** The published values of a metric: at the point that a claim names, or else at each, as it is judged at each. */
export function publishedFor(
  experiment: Experiment,
  metric: Metric,
  { arm, rows, point, className }: ArmRuns & { point: Point; className?: string },
): number[] {
  const { claims, sweep } = experiment.record.scenario;
  const firstValues = Object.fromEntries(Object.entries(sweep).map(([path, [first]]) => [path, first]));
  return claims.flatMap(({ id, published, dividedBy, at, ...claim }) => {
    if (published === undefined || claim.metric !== metric) return [];
    if (![claim.arm, claim.standIns?.[claim.arm]].includes(arm.name) || claim.class !== className) return [];
    const wasJudged = experiment.claims.some((row) => row.id === id);
    if (!wasJudged || !isAt(point, { ...(claim.table && firstValues), ...at } as Point)) return [];
    if (!dividedBy) return published;
    const isPerJob = dividedBy.metric === 'jobs' && (dividedBy.arm ?? claim.arm) === claim.arm;
    return isPerJob ? published * (estimate(rows, 'jobs')?.median ?? 0) : [];
  });
}
