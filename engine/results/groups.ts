import type { Metric, Metrics } from './metrics.ts';
import { isSamePoint } from './point.ts';
import type { ClockName, RowKey } from './tables.ts';

export interface Group<R> extends RowKey {
  rows: R[];
}

export function keyOf({ point, arm, clock }: RowKey): string {
  return JSON.stringify([Object.entries(point), arm, clock]);
}

export function hasKey(row: RowKey, { point, arm, clock }: RowKey): boolean {
  return row.arm === arm && row.clock === clock && isSamePoint(row.point, point);
}

/** The rows of each sweep point, arm and clock, in the order in which they first appear. */
export function groupRows<R extends RowKey>(rows: readonly R[]): Group<R>[] {
  const groups = new Map<string, Group<R>>();
  for (const row of rows) {
    const key = keyOf(row);
    const group = groups.get(key) ?? { point: row.point, arm: row.arm, clock: row.clock, rows: [] };
    group.rows.push(row);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** The items that have the same key, in the order in which they first appear. */
export function groupBy<T>(items: T[], keyFor: (item: T) => unknown): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = JSON.stringify(keyFor(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The clock that made every run. The real clock may add a few to the virtual one's. */
export function mainClockOf(rows: readonly RowKey[]): ClockName {
  return rows.some(({ clock }) => clock === 'virtual') ? 'virtual' : 'real';
}

/** The metric's value in each run to which it applies. */
export function valuesOf(rows: readonly Metrics[], metric: Metric): number[] {
  return rows.flatMap((row) => row[metric] ?? []);
}

/** What some counts come to as a share of the jobs of all the runs together. */
export function pooledShare(rows: readonly Metrics[], ...counts: Metric[]): number {
  const total = (metric: Metric): number => rows.reduce((sum, row) => sum + (row[metric] ?? 0), 0);
  return counts.reduce((sum, metric) => sum + total(metric), 0) / (total('jobs') || 1);
}

/** The pooled `error_rate`, which goes beside every latency. A cut answer is not complete; a degraded one is valid. */
export function incompleteShare(rows: readonly Metrics[]): number {
  return pooledShare(rows, 'failed', 'pending', 'lost', 'false_completions');
}

export function degradedShare(rows: readonly Metrics[]): number {
  return pooledShare(rows, 'degraded');
}

/** Of one arm's runs: the one in the middle by `wall_ms`, and the earliest of a tie. */
export function medianByWall<Run>(runs: readonly Run[], metricsOf: (run: Run) => Metrics | undefined): Run {
  const walls = runs.map((run) => metricsOf(run)?.wall_ms ?? 0);
  const middle = walls.toSorted((a, b) => a - b)[Math.floor((runs.length - 1) / 2)] as number;
  return runs[walls.indexOf(middle)] as Run;
}
