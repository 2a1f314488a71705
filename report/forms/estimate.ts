// One metric over one arm's runs, and the finding that a set of them supports.

import { incompleteShare, valuesOf } from '../../lib/results/groups.ts';
import { METRICS, type Metric, type Metrics } from '../../lib/results/metrics.ts';
import { describePoint, isAt, type Point, type SweptValue, tableValue } from '../../lib/results/point.ts';
import { type Summary, summarize } from '../../lib/stats/summary.ts';
import type { KeyEntry } from '../chart/key.ts';
import type { Arm } from '../folder/arms.ts';
import type { Experiment } from '../folder/experiment.ts';
import { INK } from '../render/theme.ts';
import type { Wording } from '../wording/wording.ts';
import { extremes } from './subject.ts';

export interface Sample {
  arm: Arm;
  rows: (Metrics & { run: number })[];
}

/** Undefined if the metric applies to none of the runs. */
export function estimate(rows: Metrics[], metric: Metric): Summary | undefined {
  const values = valuesOf(rows, metric);
  return values.length > 0 ? summarize(values) : undefined;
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

/** The first metric on which the arms' medians differ, or else the first that applies. */
export function tellingMetric(metrics: Metric[], samples: Sample[]): Metric {
  const kinds = (metric: Metric): number =>
    new Set(samples.flatMap(({ rows }) => estimate(rows, metric)?.median ?? [])).size;
  return (metrics.find((each) => kinds(each) > 1) ??
    metrics.find((each) => kinds(each) > 0) ??
    metrics[0]) as Metric;
}

/** The lowest and the highest median. Their ratio is stated only if the two intervals lie apart. */
export function contrast(words: Wording, metric: Metric, samples: Sample[]): string {
  const { unit } = METRICS[metric];
  const estimated = samples.flatMap((sample) => {
    const summary = estimate(sample.rows, metric);
    return summary ? { ...sample, ...summary } : [];
  });
  const [least, most] = extremes(estimated, ({ median }) => median);
  if (!least) return words.say('finding.no-value');
  const describe = ({ arm, rows, median }: typeof least): string => {
    const text = words.say('finding.with', { value: words.value(median, unit), arm: words.quoted(arm.name) });
    const share = isTime(metric) ? incompleteShare(rows) : 0;
    return share > 0 ? words.say('finding.incomplete', { text, share: words.share(share) }) : text;
  };
  if (!most) return describe(least);
  const hidesFailures = isTime(metric) && samples.some(({ rows }) => incompleteShare(rows) > 0);
  if (least.median === most.median && estimated.length === samples.length && !hidesFailures)
    return words.say('finding.same', { value: words.value(least.median, unit) });

  const text = words.say(estimated.length > 2 ? 'finding.span' : 'finding.pair', {
    least: describe(least),
    most: describe(most),
  });
  if (least.high === undefined || most.low === undefined || least.median === most.median) return text;
  if (least.high >= most.low) return words.say('finding.overlap', { text });
  const ratio = Number((most.median / least.median).toPrecision(2));
  const isTelling = ratio >= 1.2 && Number.isFinite(ratio) && !hidesFailures;
  return isTelling ? words.say('finding.ratio', { text, ratio: words.value(ratio, 'ratio') }) : text;
}

/** The published values of a metric: at a claim's stated point, and at the one where it was found to hold. */
export function publishedFor(
  experiment: Experiment,
  metric: Metric,
  { arm, rows, point, className }: Sample & { point: Point; className?: string },
): number[] {
  const { claims, sweep } = experiment.record.scenario;
  const firstValues = Object.fromEntries(Object.entries(sweep).map(([path, [first]]) => [path, first]));
  return claims.flatMap(({ id, published, dividedBy, at, ...claim }) => {
    if (published === undefined || claim.metric !== metric) return [];
    if (claim.arm !== arm.name || claim.class !== className) return [];
    const stated = { ...firstValues, ...at } as Point;
    const row = experiment.claims.find((each) => each.id === id && each.verdict === 'needs-other-parameters');
    const others = row?.parameters?.split(', ') ?? [];
    const holdsHere = Object.entries(point).every(([path, value]) => {
      const other = others.find((setting) => setting.startsWith(`${path}=`));
      return other
        ? other === describePoint({ [path]: value }, sweep)
        : value === tableValue(stated[path] as SweptValue);
    });
    if (!isAt(point, stated) && !(row && holdsHere)) return [];
    if (!dividedBy) return published;
    const isPerJob = dividedBy.metric === 'jobs' && (dividedBy.arm ?? claim.arm) === claim.arm;
    return isPerJob ? published * (estimate(rows, 'jobs')?.median ?? 0) : [];
  });
}

export const PUBLISHED_MARK = { shape: 'diamond', size: 420, fill: '#ffe27a', stroke: INK, strokeWidth: 1 };

export function publishedKey(words: Wording): KeyEntry {
  return { label: words.say('key.published'), shape: 'diamond', colour: PUBLISHED_MARK.fill, outline: INK };
}
