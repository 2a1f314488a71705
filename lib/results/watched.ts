import type { Figure } from './figure.ts';
import type { Metric } from './metrics.ts';

export const USUAL_METRICS: Metric[] = ['completed', 'latency_p95_ms', 'requests'];

/** The metrics that an experiment is about, the main one first: those that its charts of runs show. */
export function watchedMetrics({ figures }: { figures: Figure[] }): Metric[] {
  const charted = figures.flatMap(({ metrics }) => metrics ?? []);
  return charted.length > 0 ? [...new Set(charted)] : USUAL_METRICS;
}
