// Holds what was measured against what was predicted.

import { mean, median } from 'simple-statistics';
import { isEvidenceFor, METRICS, type Metric } from '../../engine/results/metrics.ts';
import { isAt, type Point } from '../../engine/results/point.ts';
import type { Row } from '../../engine/results/tables.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { usualRange } from '../../lib/stats/summary.ts';

const COMPARED: Metric[] = ['error_rate', 'requests', 'first_visible_ms', 'latency_p50_ms', 'latency_p95_ms'];

/** How far beyond the simulated runs a figure may lie, and still count as predicted. */
export const TOLERANCE = { relative: 0.1, share: 0.03, ms: 20 };

export interface Prediction {
  arm: string;
  point: Point;
  metric: Metric;
  /** The median of the simulated runs, and the range that holds 95% of them. There is none if no job completed. */
  predicted?: number;
  low?: number;
  high?: number;
  /** The median of the measured runs. For failed work both figures are means, since a median hides a bad run. */
  measured?: number;
  /** It is not said of a time that lag has spoiled. */
  agrees?: boolean;
}

export function comparePredictions({ cells }: Plan, runs: Row<'runs'>[]): Prediction[] {
  return cells.flatMap(({ armName: arm, point }) => {
    const rows = runs.filter((row) => row.arm === arm && isAt(row.point, point));
    if (!rows.some(({ clock }) => clock === 'real')) return [];
    return COMPARED.map((metric) => {
      const [simulated = [], real = []] = ['virtual', 'real'].map((clock) =>
        rows.flatMap((row) => (row.clock === clock ? (row[metric] ?? []) : [])),
      );
      const usual = metric === 'error_rate' ? mean : median;
      const measured = real.length > 0 ? usual(real) : undefined;
      if (simulated.length === 0) return { arm, point, metric, measured, agrees: measured === undefined };
      const [low, high] = usualRange(simulated);
      const agrees =
        measured === undefined
          ? simulated.length < rows.filter(({ clock }) => clock === 'virtual').length
          : measured >= low - slack(metric, low) && measured <= high + slack(metric, high);
      const figures = { arm, point, metric, predicted: usual(simulated), low, high, measured };
      return rows.every((row) => isEvidenceFor(metric, row)) ? { ...figures, agrees } : figures;
    });
  });
}

function slack(metric: Metric, bound: number): number {
  const { unit } = METRICS[metric];
  if (unit === 'share') return TOLERANCE.share;
  return Math.max(bound * TOLERANCE.relative, unit === 'ms' ? TOLERANCE.ms : 0);
}
