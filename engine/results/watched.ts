import type { Figure } from './figure.ts';
import { degradedShare, incompleteShare } from './groups.ts';
import type { Metric, Metrics } from './metrics.ts';

export const USUAL_METRICS: Metric[] = ['completed', 'latency_p95_ms', 'requests'];

/** The metrics that an experiment is about, the main one first: those that its charts of runs show. */
export function watchedMetrics({ figures }: { figures: Figure[] }): Metric[] {
  const charted = figures.flatMap(({ metrics }) => metrics ?? []);
  return charted.length > 0 ? [...new Set(charted)] : USUAL_METRICS;
}

/** The pooled shares that stand beside every median. Degraded work has its own, if there is any. */
export function sharesToShow(
  runs: readonly Metrics[],
): ['incomplete' | 'degraded', typeof incompleteShare][] {
  const shares: ReturnType<typeof sharesToShow> = [['incomplete', incompleteShare]];
  return degradedShare(runs) > 0 ? [...shares, ['degraded', degradedShare]] : shares;
}

/** No difference in speed is shown without that in unfinished or degraded work, if there is any. */
export function comparedMetrics(shown: Metric[], runs: readonly Metrics[]): Metric[] {
  const work = (['error_rate', 'degraded'] as const).filter((metric) => runs.some((row) => row[metric]));
  return [...new Set([...work, ...shown])];
}
