// Finds each arm's gains and losses against the baseline that are detected, large enough to tell, and fair.

import { summarize } from '../../lib/stats/summary.ts';
import { comparisonRows } from '../results/derived.ts';
import type { ArmDifference } from '../results/finding.ts';
import { degradedShare, groupBy, groupRows, incompleteShare, keyOf, valuesOf } from '../results/groups.ts';
import { METRICS, type Metric, type MetricInfo } from '../results/metrics.ts';
import type { Row, RowKey, RunTables } from '../results/tables.ts';
import { jobsIn, ONE_PERCENT } from './finding-work.ts';

export type Compared = Row<'comparison'> & { class?: string };
type Runs = Row<'runs'>[];

/** A smaller difference is not worth a sentence, however sure it is. */
export const LEAST_TOLD = 0.03;
/** These totals grow with the work that is done, so they are no loss where an arm does more of it. */
const BILLS: string[] = ['cost', 'billed_tokens'];

/** Compares each class apart, on these metrics. One correction covers all the classes. */
export function compareClasses(classes: Row<'classes'>[], baseline: string, metrics: Metric[]): Compared[] {
  // No path is empty, so that key can hold the class while the rows are paired.
  const rows = classes.map(({ arm, clock, point, run, seed, spoiling_lag_ms, ...row }) => ({
    ...{ arm, clock, point: { ...point, '': row.class }, run, seed, spoiling_lag_ms },
    ...Object.fromEntries(metrics.map((metric) => [metric, Object(row)[metric]])),
  }));
  return comparisonRows(rows, baseline).map(({ point: { '': name, ...point }, ...row }) => ({
    ...row,
    point,
    class: String(name),
  }));
}

export function isDetected({ verdict }: Compared): boolean {
  return verdict === 'better' || verdict === 'worse';
}

export function isWorthTelling({ ratio }: Pick<Compared, 'ratio'>): boolean {
  return ratio === undefined || Math.abs(ratio - 1) >= LEAST_TOLD;
}

/** Looks up the runs behind a row of the comparison. */
export class ComparedRuns {
  private readonly runs = new Map<string, Runs>();
  readonly swept: number;

  constructor({ runs, classes }: RunTables) {
    const groups = groupRows(runs);
    this.swept = groups.filter(({ arm }) => arm === groups[0]?.arm).length;
    for (const group of groups) this.runs.set(keyOf(group), group.rows);
    for (const rows of groupBy(classes, (row) => [keyOf(row), row.class]))
      this.runs.set(keyOf(rows[0] as RowKey) + rows[0]?.class, rows);
  }

  /** The arm's runs and the baseline's. */
  of(row: Compared): [Runs, Runs] {
    const runsOf = (arm: string): Runs => this.runs.get(keyOf({ ...row, arm }) + (row.class ?? '')) ?? [];
    return [runsOf(row.arm), runsOf(row.baseline)];
  }

  /** How much larger a share is in the arm than in the baseline. */
  more(share: typeof incompleteShare, row: Compared): number {
    const [own, base] = this.of(row);
    return share(own) - share(base);
  }

  /** Whether the arm, or this class of it, leaves over a point more of the work undone or degraded. */
  doesLess(row: Compared): boolean {
    return [row, { ...row, class: undefined }].some((each) =>
      [incompleteShare, degradedShare].some((share) => this.more(share, each) > ONE_PERCENT),
    );
  }
}

/** `erring` has the key of each place where an arm is detected to leave more work undone. */
export function listDifferences(rows: Compared[], sides: ComparedRuns, erring: Set<string>): ArmDifference[] {
  // What an arm gains by doing less of the work is no improvement, whether or not the runs can prove the loss.
  const doesLess = (row: Compared): boolean => erring.has(keyOf(row)) || sides.doesLess(row);
  const isFair = (row: Compared): boolean => {
    const [own, base] = sides.of(row).map(jobsIn) as [number, number];
    if (row.verdict === 'worse') {
      const doesMore = sides.more(incompleteShare, row) < -ONE_PERCENT || own > (1 + ONE_PERCENT) * base;
      return !(doesMore && BILLS.includes(row.metric));
    }
    // Nor is a smaller total a gain where the arm was offered fewer jobs.
    const hasFewerJobs = METRICS[row.metric as Metric].unit !== 'ms' && own < (1 - ONE_PERCENT) * base;
    return !doesLess(row) && !hasFewerJobs;
  };
  const told = rows.filter((row) => isDetected(row) && isWorthTelling(row) && isFair(row));
  return groupBy(told, (row) => [row.arm, row.class, row.metric, row.verdict]).map((each) =>
    describe(each, sides),
  );
}

/** Gives the largest factor by which the arm and the baseline differ at any sweep point. */
export function largestFactor({ gaps }: ArmDifference): number {
  return Math.max(...gaps.map(timesApart));
}

function timesApart({ value, baseline }: ArmDifference['gaps'][number]): number {
  return Math.min(Math.max(value, baseline) / Math.min(value, baseline), Number.MAX_VALUE);
}

/** Medians are cited, unless only the means show the difference. */
function describe(rows: Compared[], sides: ComparedRuns): ArmDifference {
  const first = rows[0] as Compared & Pick<ArmDifference, 'metric' | 'verdict'>;
  const { arm, baseline, metric, verdict } = first;
  const gapsBy = (statistic: ArmDifference['statistic']): ArmDifference['gaps'] =>
    rows.map((row) => {
      const [value = 0, base = 0] = sides.of(row).map((runs) => summarize(valuesOf(runs, metric))[statistic]);
      const isUnlike =
        /^(latency|first_visible)_/.test(metric) && Math.abs(sides.more(incompleteShare, row)) > ONE_PERCENT;
      return { point: row.point, value, baseline: base, isUnlike };
    });
  const isHigher = (verdict === 'better') === ((METRICS[metric] as MetricInfo).better === 'higher');
  const medians = gapsBy('median');
  const mediansShowIt = medians.every(
    (gap) => isHigher === gap.value > gap.baseline && timesApart(gap) >= 1 + LEAST_TOLD / 2,
  );
  const gaps = (mediansShowIt ? medians : gapsBy('mean')).sort((a, b) => timesApart(b) - timesApart(a));
  return {
    kind: 'difference',
    ...{ verdict, arm, baseline, metric, class: first.class },
    statistic: mediansShowIt ? 'median' : 'mean',
    points: rows.length,
    swept: sides.swept,
    gaps: gaps.filter((_, index) => index === 0 || index === gaps.length - 1),
  };
}
