export type Unit = 'count' | 'ms' | 'tokens' | 'money' | 'share';

export interface MetricInfo {
  unit: Unit;
  /** Which way is an improvement. A metric without one describes a run and is never judged. */
  better?: 'lower' | 'higher';
}

/** The metric columns of `runs.csv`, in order. `docs/results.md` defines each. */
export const METRICS = {
  jobs: { unit: 'count' },
  completed: { unit: 'count', better: 'higher' },
  degraded: { unit: 'count', better: 'lower' },
  failed: { unit: 'count', better: 'lower' },
  pending: { unit: 'count', better: 'lower' },
  lost: { unit: 'count', better: 'lower' },
  false_completions: { unit: 'count', better: 'lower' },
  requests: { unit: 'count', better: 'lower' },
  rejected: { unit: 'count', better: 'lower' },
  billed: { unit: 'count', better: 'lower' },
  billed_tokens: { unit: 'tokens', better: 'lower' },
  wasted_tokens: { unit: 'tokens', better: 'lower' },
  cost: { unit: 'money', better: 'lower' },
  wall_ms: { unit: 'ms', better: 'lower' },
  first_visible_ms: { unit: 'ms', better: 'lower' },
  latency_p50_ms: { unit: 'ms', better: 'lower' },
  latency_p95_ms: { unit: 'ms', better: 'lower' },
  latency_p99_ms: { unit: 'ms', better: 'lower' },
  peak_retries_50ms: { unit: 'count', better: 'lower' },
  max_retries: { unit: 'count' },
  early_retries: { unit: 'count' },
  chunks: { unit: 'count' },
  distinct_answers: { unit: 'count' },
  truncated: { unit: 'count' },
  partial: { unit: 'count' },
  timeouts: { unit: 'count' },
  network_errors: { unit: 'count' },
  cancelled: { unit: 'count' },
  repeated_steps: { unit: 'count', better: 'lower' },
  repeated_side_effects: { unit: 'count', better: 'lower' },
  out_of_order: { unit: 'count' },
  alerts: { unit: 'count' },
  unnoticed_ms: { unit: 'ms', better: 'lower' },
  error_rate: { unit: 'share', better: 'lower' },
  first_visible_p95_ms: { unit: 'ms', better: 'lower' },
  first_visible_p99_ms: { unit: 'ms', better: 'lower' },
  goodput: { unit: 'share', better: 'higher' },
  cut_at_ms: { unit: 'ms' },
  hedges: { unit: 'count' },
  failovers: { unit: 'count' },
  cached_tokens: { unit: 'tokens' },
  warmup_jobs: { unit: 'count' },
  warmup_errors: { unit: 'count' },
  spoiling_lag_ms: { unit: 'ms' },
  failed_refused: { unit: 'count' },
  failed_by_error: { unit: 'count' },
  failed_by_timeout: { unit: 'count' },
  failed_broken: { unit: 'count' },
  failed_shed: { unit: 'count' },
  cost_per_1000: { unit: 'money', better: 'lower' },
  queue_wait_ms: { unit: 'ms', better: 'lower' },
  abandoned_tokens: { unit: 'tokens', better: 'lower' },
} as const satisfies Record<string, MetricInfo>;

export type Metric = keyof typeof METRICS;
export const METRIC_NAMES = Object.keys(METRICS) as [Metric, ...Metric[]];

/** The counts of the ways in which a job can end. */
export const JOB_ENDS: Metric[] = ['completed', 'degraded', 'failed', 'pending', 'lost', 'false_completions'];

/** One run's figures. A missing one does not apply to that run. */
export type Metrics = Partial<Record<Metric, number>>;

/** Counts the jobs that failed, are pending, were lost or were falsely completed. */
export function countErrors({ failed = 0, pending = 0, lost = 0, false_completions = 0 }: Metrics): number {
  return failed + pending + lost + false_completions;
}

export function errorRateOf(counts: Metrics): number | undefined {
  return counts.jobs ? countErrors(counts) / counts.jobs : undefined;
}

/** Says whether a metric is read from the clock, so that lag in a real run distorts it. */
export function isTimed(metric: Metric): boolean {
  return /_(50)?ms$|^goodput$/.test(metric) && metric !== 'spoiling_lag_ms';
}

/** A run that lag has spoiled is evidence for its counts, but not for its times. */
export function isEvidenceFor(metric: Metric, run: Metrics): boolean {
  return run.spoiling_lag_ms === undefined || !isTimed(metric);
}
