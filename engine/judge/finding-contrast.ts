// The part of a finding that sets an arm against the baseline, at every sweep point.

import { summarize } from '../../lib/stats/summary.ts';
import type { ArmDifference, Statement } from '../results/finding.ts';
import { degradedShare, type Group, incompleteShare, keyOf, valuesOf } from '../results/groups.ts';
import { METRICS, type Metric, type MetricInfo } from '../results/metrics.ts';
import type { Row, RowKey } from '../results/tables.ts';
import { jobsIn, largest, ONE_POINT } from './finding-work.ts';

type Compared = Row<'comparison'>;
type Verdict = ArmDifference['verdict'];

/** An arm that is worse on one of these finishes less work. Version 0.1.0 compared no `error_rate`. */
const UNFINISHED: Metric[] = ['error_rate', 'failed', 'pending', 'lost', 'false_completions'];
/** The statements on work tell of these. */
export const WORK_METRICS: Metric[] = [...UNFINISHED, 'completed', 'degraded'];
/** Weighed where the watched metrics show nothing, or where an arm is twice as bad on one. */
export const RESERVE_METRICS: Metric[] = [
  'first_visible_ms',
  'first_visible_p99_ms',
  'latency_p99_ms',
  'wall_ms',
  'billed_tokens',
];

/** Of the arms that finish the most work, the one that differs most from the baseline: its gain, then its price. */
export function contrastStatements(
  groups: Group<Row<'runs'>>[],
  comparison: Compared[],
  watched: Metric[],
): Statement[] {
  const runs = new Map(groups.map((group) => [keyOf(group), group.rows]));
  const rowsAt = (key: RowKey): Row<'runs'>[] => runs.get(keyOf(key)) ?? [];
  const swept = groups.filter(({ arm }) => arm === groups[0]?.arm).length;
  const detected = comparison.filter(({ verdict }) => verdict === 'better' || verdict === 'worse');
  const hasErrorRate = comparison.some(({ metric }) => metric === 'error_rate');
  const onWork = detected.filter(({ metric }) =>
    hasErrorRate ? metric === 'error_rate' : UNFINISHED.includes(metric as Metric),
  );
  const more = (shareOf: typeof incompleteShare, row: Compared): number =>
    shareOf(rowsAt(row)) - shareOf(rowsAt({ ...row, arm: row.baseline }));
  const moreUnfinished = (row: Compared): number => more(incompleteShare, row);
  const givingUp = new Set(onWork.filter((row) => moreUnfinished(row) > 0).map(keyOf));
  // What an arm gains by doing less of the work is no improvement, whether or not the runs can prove the loss.
  const doesLess = (row: Compared): boolean =>
    givingUp.has(keyOf(row)) || Math.max(moreUnfinished(row), more(degradedShare, row)) > ONE_POINT;
  // Nor is a smaller total a gain where the arm was offered fewer jobs.
  const hasFewerJobs = (row: Compared): boolean =>
    METRICS[row.metric as Metric].unit !== 'ms' &&
    jobsIn(rowsAt(row)) < (1 - ONE_POINT) * jobsIn(rowsAt({ ...row, arm: row.baseline }));
  const fair = detected.filter((row) => row.verdict === 'worse' || !(doesLess(row) || hasFewerJobs(row)));

  const completion = (arm: string, verdict: Verdict): Statement[] => {
    const rows = onWork.filter(
      (row) => row.arm === arm && Math.sign(moreUnfinished(row)) === (verdict === 'worse' ? 1 : -1),
    );
    const points = new Set(rows.map(keyOf)).size;
    return rows
      .slice(0, 1)
      .map(({ baseline }) => ({ kind: 'completion', verdict, arm, baseline, points, swept }));
  };
  const differences = (arm: string, metrics: Metric[], verdict: Verdict): ArmDifference[] =>
    metrics.flatMap((metric) => {
      const rows = fair.filter((row) => row.arm === arm && row.metric === metric && row.verdict === verdict);
      return rows.length > 0 ? differenceOf(rows, rowsAt, swept) : [];
    });
  const speed = watched.filter((metric) => !WORK_METRICS.includes(metric));
  const reserve = RESERVE_METRICS.filter((metric) => !speed.includes(metric));
  const about = (arm: string): Statement[] => {
    const [gains, losses] = [differences(arm, speed, 'better'), differences(arm, speed, 'worse')];
    const work = [...completion(arm, 'worse'), ...completion(arm, 'better')];
    const isQuiet = work.length + gains.length + losses.length === 0;
    const hidden = largest(
      differences(arm, reserve, 'worse'),
      sizeOf,
      isQuiet ? 0 : 2 * Math.max(1, ...losses.map(sizeOf)),
    );
    const gain = (isQuiet ? differences(arm, reserve, 'better') : gains).slice(0, 1);
    return [...work, ...gain, ...losses, ...(hidden ? [hidden] : [])];
  };

  const told = [...new Set(detected.map(({ arm }) => arm))]
    .map((arm) => ({ arm, statements: about(arm) }))
    .filter(({ statements }) => statements.length > 0);
  const leaders = leadingArms(groups);
  const ofLeaders = told.filter(({ arm }) => leaders.includes(arm));
  // Where no arm that differs is among the leaders, only what counts against one is told.
  const candidates =
    ofLeaders.length > 0
      ? preferObeying(ofLeaders, groups).map(({ statements }) => statements)
      : told.map(({ statements }) =>
          statements.filter((each) => 'verdict' in each && each.verdict === 'worse'),
        );
  const order = [...speed, ...reserve];
  return candidates.filter(({ length }) => length > 0).sort((a, b) => precedence(a, b, order))[0] ?? [];
}

/** An arm that retries before Retry-After has passed is told of only if all of them do. */
function preferObeying<T extends { arm: string }>(told: T[], groups: Group<Row<'runs'>>[]): T[] {
  const early = groups.filter(({ rows }) => rows.some((row) => row.early_retries));
  const obeying = told.filter(({ arm }) => !early.some((group) => group.arm === arm));
  return obeying.length > 0 ? obeying : told;
}

/** Those that leave the least work undone, and of them those that degrade the least, over the whole sweep. */
function leadingArms(groups: Group<Row<'runs'>>[]): string[] {
  let arms = [...new Set(groups.map(({ arm }) => arm))];
  for (const shareOf of [incompleteShare, degradedShare]) {
    const means = arms.map(
      (name) => summarize(groups.filter(({ arm }) => arm === name).map(({ rows }) => shareOf(rows))).mean,
    );
    arms = arms.filter((_, index) => (means[index] as number) <= Math.min(...means) + ONE_POINT);
  }
  return arms;
}

/** A gain before a loss, an earlier metric before a later, a larger difference before a smaller, then fewer losses. */
function precedence(one: Statement[], other: Statement[], order: Metric[]): number {
  const [a, b] = [one, other].map((statements) => {
    const differences = statements.filter((each) => each.kind === 'difference');
    const losses = differences.filter(({ verdict }) => verdict === 'worse');
    const [lead] = differences;
    const price = losses.reduce((sum, loss) => sum + Math.log(sizeOf(loss)), 0);
    return lead?.verdict === 'better'
      ? [order.indexOf(lead.metric), -sizeOf(lead), price]
      : [order.length, 0, price];
  }) as [number[], number[]];
  return a.map((value, index) => value - (b[index] as number)).find(Boolean) ?? 0;
}

/** How many times apart the two arms are, at the most. */
function sizeOf({ gaps }: ArmDifference): number {
  return Math.max(...gaps.map(timesApart));
}

function timesApart({ value, baseline }: ArmDifference['gaps'][number]): number {
  return Math.min(Math.max(value, baseline) / Math.min(value, baseline), Number.MAX_VALUE);
}

/** `rows` have one arm, metric and verdict. */
function differenceOf(
  rows: Compared[],
  rowsAt: (key: RowKey) => Row<'runs'>[],
  swept: number,
): ArmDifference {
  const { arm, baseline, metric, verdict } = rows[0] as Compared & { metric: Metric; verdict: Verdict };
  const gapsBy = (statistic: ArmDifference['statistic']): ArmDifference['gaps'] =>
    rows.map((row) => {
      const of = (name: string): number =>
        summarize(valuesOf(rowsAt({ ...row, arm: name }), metric))[statistic];
      const apart = incompleteShare(rowsAt(row)) - incompleteShare(rowsAt({ ...row, arm: baseline }));
      const isUnlike = metric.startsWith('latency_') && Math.abs(apart) > ONE_POINT;
      return { point: row.point, value: of(arm), baseline: of(baseline), isUnlike };
    });
  const isHigher = (verdict === 'better') === ((METRICS[metric] as MetricInfo).better === 'higher');
  const medians = gapsBy('median');
  const showIt = medians.every((gap) => (isHigher ? gap.value > gap.baseline : gap.value < gap.baseline));
  const statistic = showIt ? 'median' : 'mean';
  const gaps = (showIt ? medians : gapsBy('mean')).sort((a, b) => timesApart(a) - timesApart(b));
  const ends = gaps.filter((_, index) => index === 0 || index === gaps.length - 1);
  return {
    kind: 'difference',
    verdict,
    arm,
    baseline,
    metric,
    statistic,
    points: rows.length,
    swept,
    gaps: ends,
  };
}
