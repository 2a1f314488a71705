// Writes the part of a finding that compares one arm with the baseline, over all sweep points.

import { summarize } from '../../lib/stats/summary.ts';
import type { ArmDifference, Statement } from '../results/finding.ts';
import { degradedShare, type Group, incompleteShare, keyOf, valuesOf } from '../results/groups.ts';
import { METRICS, type Metric, type MetricInfo } from '../results/metrics.ts';
import type { Row, RowKey } from '../results/tables.ts';
import { jobsIn, largest, ONE_PERCENT } from './finding-work.ts';

type Compared = Row<'comparison'>;
type Verdict = ArmDifference['verdict'];

/** An arm that is worse on one of these finishes less work. Version 0.1.0 compared no `error_rate`. */
const UNFINISHED: Metric[] = ['error_rate', 'failed', 'pending', 'lost', 'false_completions'];
/** The statements on unfinished work cover these, so they are never cited as a difference in speed. */
export const WORK_METRICS: Metric[] = [...UNFINISHED, 'completed', 'degraded'];
/** These are cited only if the watched metrics show no difference, or if an arm is over twice as bad on one. */
export const RESERVE_METRICS: Metric[] = [
  'first_visible_ms',
  'first_visible_p99_ms',
  'latency_p99_ms',
  'wall_ms',
  'billed_tokens',
];

/**
 * Picks, among the arms that finish the most work, the one that differs most from the baseline. Its
 * statements give what it gains and then what it loses, so that no gain is told without its cost.
 */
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
  const more = (share: typeof incompleteShare, row: Compared): number =>
    share(rowsAt(row)) - share(rowsAt({ ...row, arm: row.baseline }));
  const moreUnfinished = (row: Compared): number => more(incompleteShare, row);
  const placesWithMoreErrors = new Set(onWork.filter((row) => moreUnfinished(row) > 0).map(keyOf));
  // What an arm gains by doing less of the work is no improvement, whether or not the runs can prove the loss.
  const doesLess = (row: Compared): boolean =>
    placesWithMoreErrors.has(keyOf(row)) ||
    Math.max(moreUnfinished(row), more(degradedShare, row)) > ONE_PERCENT;
  // Nor is a smaller total a gain where the arm was offered fewer jobs.
  const hasFewerJobs = (row: Compared): boolean =>
    METRICS[row.metric as Metric].unit !== 'ms' &&
    jobsIn(rowsAt(row)) < (1 - ONE_PERCENT) * jobsIn(rowsAt({ ...row, arm: row.baseline }));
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
      return rows.length > 0 ? describeDifference(rows, rowsAt, swept) : [];
    });
  const speed = watched.filter((metric) => !WORK_METRICS.includes(metric));
  const reserve = RESERVE_METRICS.filter((metric) => !speed.includes(metric));
  const statementsAbout = (arm: string): Statement[] => {
    const [gains, losses] = [differences(arm, speed, 'better'), differences(arm, speed, 'worse')];
    const work = [...completion(arm, 'worse'), ...completion(arm, 'better')];
    const showsNothing = work.length + gains.length + losses.length === 0;
    const floor = showsNothing ? 0 : 2 * Math.max(1, ...losses.map(largestFactor));
    const hidden = largest(differences(arm, reserve, 'worse'), largestFactor, floor);
    const gain = (showsNothing ? differences(arm, reserve, 'better') : gains).slice(0, 1);
    return [...work, ...gain, ...losses, ...hidden];
  };

  const told = [...new Set(detected.map(({ arm }) => arm))]
    .map((arm) => ({ arm, statements: statementsAbout(arm) }))
    .filter(({ statements }) => statements.length > 0);
  const leaders = leadingArms(groups);
  const toldLeaders = told.filter(({ arm }) => leaders.includes(arm));
  // If only arms that finish less work differ from the baseline, their gains are left out and their losses
  // are told.
  const candidates =
    toldLeaders.length > 0
      ? preferObeying(toldLeaders, groups).map(({ statements }) => statements)
      : told.map(({ statements }) =>
          statements.filter((each) => 'verdict' in each && each.verdict === 'worse'),
        );
  const order = [...speed, ...reserve];
  return candidates.filter(({ length }) => length > 0).sort((a, b) => precedence(a, b, order))[0] ?? [];
}

/** An arm that retries before Retry-After has passed should not be held up, so it is chosen only if all do so. */
function preferObeying<T extends { arm: string }>(told: T[], groups: Group<Row<'runs'>>[]): T[] {
  const early = groups.filter(({ rows }) => rows.some((row) => row.early_retries));
  const obeying = told.filter(({ arm }) => !early.some((group) => group.arm === arm));
  return obeying.length > 0 ? obeying : told;
}

/** Gives the arms that leave the least work undone over the sweep and, among those, degrade the least. */
function leadingArms(groups: Group<Row<'runs'>>[]): string[] {
  let arms = [...new Set(groups.map(({ arm }) => arm))];
  for (const share of [incompleteShare, degradedShare]) {
    const means = arms.map(
      (name) => summarize(groups.filter(({ arm }) => arm === name).map(({ rows }) => share(rows))).mean,
    );
    arms = arms.filter((_, index) => (means[index] as number) <= Math.min(...means) + ONE_PERCENT);
  }
  return arms;
}

/**
 * Orders arms' statements. One with a gain comes first; then one whose gain is on an earlier metric, then the
 * larger gain, and last the smaller losses.
 */
function precedence(one: Statement[], other: Statement[], order: Metric[]): number {
  const [a, b] = [one, other].map((statements) => {
    const differences = statements.filter((each) => each.kind === 'difference');
    const losses = differences.filter(({ verdict }) => verdict === 'worse');
    const [lead] = differences;
    const totalLoss = losses.reduce((sum, loss) => sum + Math.log(largestFactor(loss)), 0);
    return lead?.verdict === 'better'
      ? [order.indexOf(lead.metric), -largestFactor(lead), totalLoss]
      : [order.length, 0, totalLoss];
  }) as [number[], number[]];
  return a.map((value, index) => value - (b[index] as number)).find(Boolean) ?? 0;
}

/** Gives the largest factor by which the arm and the baseline differ at any sweep point. */
function largestFactor({ gaps }: ArmDifference): number {
  return Math.max(...gaps.map(timesApart));
}

function timesApart({ value, baseline }: ArmDifference['gaps'][number]): number {
  return Math.min(Math.max(value, baseline) / Math.min(value, baseline), Number.MAX_VALUE);
}

/** The rows must share one arm, metric and verdict. Medians are cited, unless only the means show the verdict. */
function describeDifference(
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
      const isUnlike = metric.startsWith('latency_') && Math.abs(apart) > ONE_PERCENT;
      return { point: row.point, value: of(arm), baseline: of(baseline), isUnlike };
    });
  const isHigher = (verdict === 'better') === ((METRICS[metric] as MetricInfo).better === 'higher');
  const medians = gapsBy('median');
  const mediansAgree = medians.every((gap) =>
    isHigher ? gap.value > gap.baseline : gap.value < gap.baseline,
  );
  const statistic = mediansAgree ? 'median' : 'mean';
  const gaps = (mediansAgree ? medians : gapsBy('mean')).sort((a, b) => timesApart(a) - timesApart(b));
  const ends = gaps.filter((_, index) => index === 0 || index === gaps.length - 1);
  const points = rows.length;
  return { kind: 'difference', verdict, arm, baseline, metric, statistic, points, swept, gaps: ends };
}
