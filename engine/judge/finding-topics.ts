// Says which metrics an experiment is about, and so which of them its finding weighs.

import type { ExperimentRecord } from '../results/manifest.ts';
import type { Metric } from '../results/metrics.ts';
import { USUAL_METRICS, watchedMetrics } from '../results/watched.ts';

/** Both a plan's scenario and a manifest's have this much. */
export type FindingScenario = Pick<ExperimentRecord['scenario'], 'figures' | 'claims'> & {
  warmup?: number | string;
  slo?: unknown;
  workload?: unknown;
  arms: object;
};

export interface Topic {
  metric: Metric;
  class?: string;
  /** It is in `expect` or `slo`, and not only in a chart. */
  isBound: boolean;
}

/** An arm that is worse on one of these finishes less work. Version 0.1.0 compared no `error_rate`. */
export const UNFINISHED: Metric[] = ['error_rate', 'failed', 'pending', 'lost', 'false_completions'];
/** The statements on what became of the jobs cover these, so they are never cited as a gain or a loss. */
export const WORK_METRICS: Metric[] = [...UNFINISHED, 'completed', 'degraded', 'goodput'];
/** The largest gain and loss are sought among these too. Of two that differ as much, the earlier is cited. */
export const OTHER_METRICS: Metric[] = [
  'latency_p95_ms',
  'first_visible_ms',
  'latency_p50_ms',
  'first_visible_p95_ms',
  'latency_p99_ms',
  'first_visible_p99_ms',
  'wall_ms',
  'cost_per_1000',
  'requests',
  'billed_tokens',
];

/** What the user asked about comes first. */
export function listTopics(scenario: FindingScenario, checks: Omit<Topic, 'isBound'>[]): Topic[] {
  const { latency, firstText } = Object(scenario.slo);
  const objectives: Metric[] = [firstText && 'first_visible_p95_ms', latency && 'latency_p95_ms'].filter(
    Boolean,
  );
  // The usual charts are drawn unasked, unless the experiment has claims and so has chosen its own.
  const charted = watchedMetrics(scenario).filter(
    (metric) => scenario.claims.length > 0 || ![...USUAL_METRICS, 'false_completions'].includes(metric),
  );
  const topics: Topic[] = [
    ...checks.map((check) => ({ metric: check.metric, class: check.class, isBound: true })),
    ...objectives.map((metric) => ({ metric, isBound: true })),
    ...charted.map((metric) => ({ metric, isBound: false })),
  ];
  const first = new Map<string, Topic>();
  for (const topic of topics) {
    const key = JSON.stringify([topic.metric, topic.class]);
    if (!first.has(key)) first.set(key, topic);
  }
  return [...first.values()];
}

/** Lists the metrics whose comparisons a finding reads. */
export function weighedMetrics(topics: Topic[]): Metric[] {
  return [
    ...new Set<Metric>([...topics.map(({ metric }) => metric), ...WORK_METRICS, ...OTHER_METRICS, 'cost']),
  ];
}
