// Every answer says what became of the jobs, since the scenario's bounds may let many of them fail.

import { sumSimple as sum } from 'simple-statistics';
import { degradedShare, incompleteShare, valuesOf } from '../../engine/results/groups.ts';
import type { Metrics } from '../../engine/results/metrics.ts';
import type { Sample } from './sample.ts';
import { countCalm } from './survive.ts';

/** Each share is of all the runs' jobs, at the sweep point where it is highest. */
export interface Work {
  errorRate: number;
  degraded: number;
  /** This is the class with the highest error rate, if that is above the rate of all jobs together. */
  worstClass?: { name: string; errorRate: number };
  /** This share of the jobs that arrive in the warm-up end in error. No other figure counts them. */
  warmupErrorRate?: number;
  /** This is true if the horizon cut any run short. */
  cut: boolean;
}

export function summarizeWork(sample: Sample): Work {
  const byCell = sample.cells.slice(0, countCalm(sample.cells)).map((_, cell) => sample.resultsAt(cell));
  const wholes = byCell.map((runs) => runs.map(({ metrics }) => metrics));
  const errorRate = Math.max(...wholes.map(incompleteShare));
  const classes = byCell.flatMap((runs) =>
    Object.keys(runs[0]?.classes ?? {}).map((name) => ({
      name,
      errorRate: incompleteShare(runs.map((run) => run.classes?.[name] ?? {})),
    })),
  );
  return {
    errorRate,
    degraded: Math.max(...wholes.map(degradedShare)),
    worstClass: classes.sort((a, b) => b.errorRate - a.errorRate).find((each) => each.errorRate > errorRate),
    warmupErrorRate: sample.cells.some(({ warmup }) => warmup)
      ? Math.max(...wholes.map(warmupErrorShare))
      : undefined,
    cut: valuesOf(wholes.flat(), 'cut_at_ms').length > 0,
  };
}

function warmupErrorShare(rows: Metrics[]): number {
  return sum(valuesOf(rows, 'warmup_errors')) / sum(valuesOf(rows, 'warmup_jobs')) || 0;
}

/** Users who wait longer send fewer jobs. This gives the share by which they fall short of `other`'s. */
export function fewerJobs(sample: Sample, other: Sample): number {
  const countJobs = ({ trials }: Sample): number =>
    trials
      .slice(0, other.trials.length)
      .flat()
      .reduce((total, { metrics }) => total + (metrics.jobs ?? 0), 0);
  return Math.max(0, 1 - countJobs(sample) / countJobs(other)) || 0;
}
