// An experiment's answer, as data. engine/judge/finding.ts works it out, and report/wording/finding.ts words it.

import type { WarningValues } from './manifest-warnings.ts';
import type { Metric } from './metrics.ts';
import type { Point } from './point.ts';
import type { ClockName, RowKey } from './tables.ts';

export interface Finding {
  /** `failing` if a run was cut or an expectation failed. With no expectations, also if over 1% is not completed. */
  tone: 'fine' | 'caution' | 'failing';
  /** The weightiest first. */
  statements: Statement[];
}

export type Shortfall = 'incomplete' | 'lost' | 'false-completions' | 'degraded' | 'within-slo';

/** Why a job was not completed. Most are the counts of `runs.csv`. */
export type ShortfallCause =
  | Extract<Metric, `failed_${string}` | 'cancelled' | 'pending' | 'lost' | 'false_completions'>
  | 'gave-up'
  | 'deadline'
  | 'other';

/** A share of the jobs of all runs together, for each arm at one place. The largest is first. */
export interface Shares {
  kind: 'shares';
  of: Shortfall;
  point: Point;
  clock: ClockName;
  arms: { arm: string; share: number }[];
}

/** An arm against the baseline, at the `points` of all `swept` where a difference was detected. */
interface Contrast {
  verdict: 'better' | 'worse';
  arm: string;
  baseline: string;
  points: number;
  swept: number;
}

interface Gap {
  point: Point;
  value: number;
  baseline: number;
  /** Latencies of unlike shares of the work, between which a ratio means nothing. */
  isUnlike: boolean;
}

export interface ArmDifference extends Contrast {
  kind: 'difference';
  metric: Metric;
  class?: string;
  /** Medians, unless they hide the difference, which then lies in a few runs. */
  statistic: 'median' | 'mean';
  /** Where it is largest and smallest. */
  gaps: Gap[];
}

export type Statement =
  | { kind: 'horizon'; values: WarningValues<'horizon'> }
  /** One bound. `check` is the place of its worst check among the expectations, and `heldBy` the arms that keep it. */
  | { kind: 'expectation'; check: number; failed: number; checks: number; heldBy: string[] }
  | { kind: 'more-expectations'; met: number; failed: number }
  /** The sweep points at which these arms meet all their expectations. */
  | { kind: 'holds'; arms: string[]; points: Point[]; swept: number }
  /** A group with no arms covers all that leave work undone. */
  | { kind: 'causes'; groups: { arms: string[]; causes: { cause: ShortfallCause; part: number }[] }[] }
  | { kind: 'no-jobs' }
  | Shares
  | { kind: 'extent'; points: number; swept: number }
  | ({ kind: 'starved'; class: string; share: number; whole: number } & RowKey)
  | ({ kind: 'uneven'; worst: number; bad: number; runs: number } & RowKey)
  /** Users who wait longer send less: `share` fewer jobs than the busiest arm had. */
  | ({ kind: 'fewer-jobs'; share: number; than: string } & RowKey)
  | ({ kind: 'completion' } & Contrast)
  | ArmDifference
  | { kind: 'no-difference'; runs: number }
  | { kind: 'too-few-runs' }
  | { kind: 'medians'; arm: string; ranges: { metric: Metric; low: number; high: number }[] }
  | { kind: 'small-differences'; under: number }
  | { kind: 'all-completed' | 'all-measured-completed' }
  | { kind: 'warmup' | 'warmup-uncounted'; ms: number }
  /** The counts are means over the runs. */
  | ({ kind: 'warmup-errors'; ms: number; class?: string; jobs: number; errors: number } & RowKey);
