// What a search found, as plain data. `--json` prints it, and the library returns it.

import type { Warning } from '../../engine/results/manifest-warnings.ts';
import type { Unit } from '../../engine/results/metrics.ts';
import type { Point } from '../../engine/results/point.ts';
import type { Premise } from '../../engine/results/premise.ts';
import { asStated, isBlind, relativeExcess, type StatedConstraint } from '../search/constraints.ts';
import { type Estimate, estimateMean, estimateStatistic } from '../search/estimate.ts';
import type { Sample } from '../search/sample.ts';
import { summarizeWork, type Work } from '../search/work.ts';
import type { RoughMargin } from '../stress/judge.ts';
import type { FreshVerdict } from './confirm.ts';
import type { Leeway } from './leeway.ts';
import { type Objective, objectiveValues } from './objective.ts';
import type { Problem } from './problem.ts';

export interface ConstraintResult extends StatedConstraint {
  /** There is no estimate if too many runs lack the metric. */
  estimate?: Estimate;
  met: boolean;
  /** The margin is the share of the bound's room that is left. It is negative for a miss. */
  margin: number;
  /** How many single runs are out of bounds. */
  breaking: number;
  /** This is set if the bound covers jobs of which none was measured. */
  unmeasured?: true;
}

/** These are the figures of one set of settings on fresh seeds. */
export interface FreshResult extends Work {
  seed: number;
  runs: number;
  objective?: Estimate;
  /** They keep the scenario's order. An implied one is listed only if some run has a value above 0. */
  constraints: ConstraintResult[];
}

export interface TuneResult {
  name: string;
  arm: string;
  objective: Objective & { unit?: Unit };
  vary: Problem['vary'];
  /** True if the scenario has no `vary`, so that the ranges are the usual ones. */
  varyChosen: boolean;
  /** Whether `best` kept every constraint on fresh seeds. */
  feasible: boolean;
  /** `narrow` is feasible, but another seed may well miss. `unconfirmed` has had too few fresh runs, or none. */
  status: FreshVerdict;
  /** A value for each varied path: the winner's or, where there is none, the nearest candidate's. */
  best: Point;
  figures?: FreshResult;
  /** The file's own settings on the same fresh seeds, or why they could not be run. */
  own?: { settings: Record<string, unknown>; isBest?: boolean; figures?: FreshResult; setAside?: string };
  /** The objective's change from the file's own settings, run by run. */
  gain?: Estimate;
  /** The share by which fewer jobs arrive than with the file's own settings, as when users wait longer. */
  fewerJobs?: number;
  /** Jobs that arrive before this are in no figure. */
  warmupMs?: number;
  /** The constraint that the nearest candidate with a better objective broke. */
  binds?: StatedConstraint;
  /** That candidate, with its figure for `binds`. If the figure is `within` the bound, it was too near to it. */
  runnerUp?: { settings: Point; objective?: number; estimate?: Estimate; within: boolean };
  leeway: Leeway[];
  /** A bad day's worth of each of these troubles breaks the winner. The thinnest margin is first. */
  thinnest?: RoughMargin[];
  /** These are the warnings that `run` would give for `best`. */
  warnings: Warning[];
  restsOn: Premise[];
  /** This many runs were made, of the `budget` that was allowed. */
  runs: number;
  budget: number;
  candidates: number;
  /** This many candidates were tried on fresh seeds before the best, and failed there. */
  overturned: number;
  setAside: { settings: Point; reason: string }[];
}

export function summarizeFreshRuns({ constraints, objective }: Problem, sample: Sample): FreshResult {
  const excesses = sample.excesses();
  return {
    seed: sample.seed,
    runs: sample.trials.length,
    objective: estimateMean(objectiveValues(objective, sample)),
    constraints: constraints.flatMap((constraint, index) => {
      const values = sample.valuesOf(constraint);
      if (constraint.implied && !values.some((value) => value > 0)) return [];
      const excess = excesses[index] as number;
      const breaking = values.filter((value) => relativeExcess(constraint, value) > 0).length;
      const margin = excess === 0 ? 1 : -excess;
      const estimate = estimateStatistic(constraint, values);
      const unmeasured = isBlind(constraint, sample.resultsAt(constraint.cell)) || undefined;
      return { ...asStated(constraint), estimate, met: excess <= 0, margin, breaking, unmeasured };
    }),
    ...summarizeWork(sample),
  };
}
