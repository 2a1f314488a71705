// A candidate's runs, and what they say of it.

import type { Point } from '../../engine/results/point.ts';
import type { RunResult } from '../../engine/run/run.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { parseAmount } from './axis.ts';
import { type Constraint, relativeExcess } from './constraints.ts';
import { computeStatistic, forecast } from './forecast.ts';
import { isMetric, type Problem } from './problem.ts';

/** One set of values on one seed. A trial is one run at every sweep point. */
export class Sample {
  cells: Cell[] = [];
  /** By trial, then by cell. */
  readonly trials: RunResult[][] = [];
  /** Why it could not be run. */
  setAside: string | undefined;
  private readonly forecasts = new Map<string, number[]>();

  constructor(
    private readonly problem: Problem,
    readonly settings: Point,
    readonly seed: number,
  ) {}

  /** In each of the first trials that has one. */
  valuesOf(constraint: Constraint, trials = this.trials.length): number[] {
    const { cell } = constraint;
    return this.trials
      .slice(0, trials)
      .flatMap((results) => constraint.read(results[cell] as RunResult, this.cells[cell] as Cell) ?? []);
  }

  /** In each trial: a path's value, or a metric's mean over the sweep points. NaN where it is missing. */
  objectives(trials = this.trials.length): number[] {
    const { name } = this.problem.objective;
    return this.trials.slice(0, trials).map((results) => {
      if (!isMetric(name)) return parseAmount(this.settings[name])?.value ?? Number.NaN;
      const values = results.map(({ metrics }) => metrics[name] ?? Number.NaN);
      return computeStatistic(values, 'mean');
    });
  }

  /** The objective, turned so that less is better. A path's needs no run. */
  loss(trials = this.trials.length): number {
    const { goal, name } = this.problem.objective;
    const value = isMetric(name)
      ? computeStatistic(this.objectives(trials), 'mean')
      : (parseAmount(this.settings[name])?.value as number);
    if (Number.isNaN(value)) return Number.POSITIVE_INFINITY;
    return goal === 'minimize' ? value : -value;
  }

  /** For each constraint, the excess of the statistic of these very runs. */
  excesses(): number[] {
    return this.eachConstraint(this.trials.length, computeStatistic);
  }

  /** For each constraint, the excess that a further set of the scenario's runs stays under, with this chance. */
  forecastExcesses(chance: number, trials = this.trials.length): number[] {
    const { runs } = this.problem.own.scenario;
    const key = `${chance} ${Math.min(trials, this.trials.length)}`;
    const excesses =
      this.forecasts.get(key) ??
      this.eachConstraint(trials, (values, over) => forecast(values, over, runs, chance));
    this.forecasts.set(key, excesses);
    return excesses;
  }

  private eachConstraint(trials: number, sum: typeof computeStatistic): number[] {
    return this.problem.constraints.map((constraint) => {
      const excesses = this.valuesOf(constraint, trials).map((value) => relativeExcess(constraint, value));
      return excesses.length === 0 ? 0 : sum(excesses, constraint.over);
    });
  }
}

/** 0 if every constraint is kept. The logarithm stops one far miss from drowning the others. */
export function totalViolation(excesses: number[]): number {
  return excesses.reduce((sum, excess) => sum + Math.log1p(Math.min(1e9, Math.max(0, excess))), 0);
}

/** The share of its room that the tightest constraint has left. One that is kept exactly gives no measure. */
export function tightestMargin(excesses: number[]): number {
  return Math.min(1, ...excesses.filter((excess) => excess !== 0).map((excess) => -excess));
}
