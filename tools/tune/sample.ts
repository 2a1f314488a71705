// A sample holds the runs of one set of settings on one seed. Its trial n is run n at every sweep point, so
// two samples on one seed meet the same arrivals and faults trial by trial. Trials are only ever added.

import type { Point } from '../../engine/results/point.ts';
import type { RunResult } from '../../engine/run/run.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { parseAmount } from './axis.ts';
import { type Constraint, relativeExcess } from './constraints.ts';
import { computeStatistic, forecast } from './forecast.ts';
import { isMetric, type Problem } from './problem.ts';

/** A candidate is feasible if a further set of runs would keep every bound with this chance. */
export const SAFE_CHANCE = 0.95;

export class Sample {
  cells: Cell[] = [];
  /** The results are indexed by trial, and then by cell. */
  readonly trials: RunResult[][] = [];
  /** If the sample could not be planned or run, this holds the reason, and it gets no more trials. */
  setAside: string | undefined;
  private readonly forecasts = new Map<string, number[]>();

  constructor(
    private readonly problem: Problem,
    readonly settings: Point,
    readonly seed: number,
  ) {}

  /** Gives the constraint's value in each of the first `trials` trials that has one. */
  valuesOf(constraint: Constraint, trials = this.trials.length): number[] {
    const { cell } = constraint;
    return this.trials
      .slice(0, trials)
      .flatMap((results) => constraint.read(results[cell] as RunResult, this.cells[cell] as Cell) ?? []);
  }

  /** Gives each trial's objective: a path's value, or a metric's mean over the sweep (NaN if it is missing). */
  objectives(trials = this.trials.length): number[] {
    const { name } = this.problem.objective;
    return this.trials.slice(0, trials).map((results) => {
      if (!isMetric(name)) return parseAmount(this.settings[name])?.value ?? Number.NaN;
      const values = results.map(({ metrics }) => metrics[name] ?? Number.NaN);
      return computeStatistic(values, 'mean');
    });
  }

  /** Gives the objective, negated if it is maximised so that less is better. A path's loss needs no run. */
  loss(trials = this.trials.length): number {
    const { goal, name } = this.problem.objective;
    const value = isMetric(name)
      ? computeStatistic(this.objectives(trials), 'mean')
      : (parseAmount(this.settings[name])?.value as number);
    if (Number.isNaN(value)) return Number.POSITIVE_INFINITY;
    return goal === 'minimize' ? value : -value;
  }

  /** Gives each constraint's relative excess in the runs that were made. A positive one is a broken bound. */
  excesses(): number[] {
    return this.eachConstraint(this.trials.length, computeStatistic);
  }

  /** Gives each constraint's excess that a further set of the scenario's runs stays under with this chance. */
  forecastExcesses(chance = SAFE_CHANCE, trials = this.trials.length): number[] {
    const { runs } = this.problem.own.scenario;
    const key = `${chance} ${Math.min(trials, this.trials.length)}`;
    const excesses =
      this.forecasts.get(key) ??
      this.eachConstraint(trials, (values, over) => forecast(values, over, runs, chance));
    this.forecasts.set(key, excesses);
    return excesses;
  }

  /** Gives the total violation of that forecast, which is 0 if further runs are expected to keep every bound. */
  violation(chance = SAFE_CHANCE, trials = this.trials.length): number {
    return totalViolation(this.forecastExcesses(chance, trials));
  }

  private eachConstraint(trials: number, statistic: typeof computeStatistic): number[] {
    return this.problem.constraints.map((constraint) => {
      const excesses = this.valuesOf(constraint, trials).map((value) => relativeExcess(constraint, value));
      return excesses.length === 0 ? 0 : statistic(excesses, constraint.over);
    });
  }
}

/** The total is 0 only if every constraint is kept. The logarithm stops one far miss from hiding the rest. */
export function totalViolation(excesses: number[]): number {
  return excesses.reduce((sum, excess) => sum + Math.log1p(Math.min(1e9, Math.max(0, excess))), 0);
}

/** Gives the share of its room that the tightest constraint has left. One with no room to measure is left out. */
export function tightestMargin(excesses: number[]): number {
  return Math.min(1, ...excesses.filter((excess) => excess !== 0).map((excess) => -excess));
}
