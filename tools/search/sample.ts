// A sample holds the runs of one set of settings on one seed. Its trial n is run n at every sweep point, so
// two samples on one seed meet the same arrivals and faults trial by trial. Trials are only ever added.

import type { Point } from '../../engine/results/point.ts';
import type { RunResult } from '../../engine/run/run.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { type Constraint, isBlind, lackingValue, relativeExcess } from './constraints.ts';
import { computeStatistic, forecast } from './forecast.ts';
import type { Testbed } from './testbed.ts';

/** A candidate is feasible if a further set of runs would keep every bound with this chance. */
export const SAFE_CHANCE = 0.95;

export class Sample {
  cells: Cell[] = [];
  /** The results are indexed by trial, and then by cell. */
  readonly trials: RunResult[][] = [];
  /** If the sample could not be planned or run, this holds the reason, and it gets no more trials. */
  setAside: string | undefined;
  /** If this is set before any trial is made, the trials are the runs with these numbers. */
  runs: number[] | undefined;
  private readonly forecasts = new Map<string, number[]>();

  constructor(
    private readonly testbed: Testbed,
    readonly settings: Point,
    readonly seed: number,
    /** If its verdict is to rest on this many trials, a run that breaks a bound by itself is ended early. */
    readonly decidedBy?: number,
  ) {}

  /** A tripwire ended one of its runs, so it breaks a bound for certain, and its other figures are partial. */
  get hasTripped(): boolean {
    return this.trials.some((results) => results.some(({ tripped }) => tripped));
  }

  resultsAt(cell: number): RunResult[] {
    return this.trials.map((results) => results[cell] as RunResult);
  }

  /** Gives the constraint's value in each of the first `trials` trials that has one. */
  valuesOf(constraint: Constraint, trials = this.trials.length): number[] {
    const cell = this.cells[constraint.cell] as Cell;
    const results = this.resultsAt(constraint.cell).slice(0, trials);
    if (isBlind(constraint, results)) return results.map(() => lackingValue(constraint.side));
    return results.flatMap((result) => constraint.read(result, cell) ?? []);
  }

  /** Gives each constraint's relative excess in the runs that were made. A positive one is a broken bound. */
  excesses(): number[] {
    return this.eachConstraint(this.trials.length, computeStatistic);
  }

  /** Gives each constraint's excess that a further set of the scenario's runs stays under with this chance. */
  forecastExcesses(chance = SAFE_CHANCE, trials = this.trials.length): number[] {
    const { runs } = this.testbed.own.scenario;
    const key = `${chance} ${Math.min(trials, this.trials.length)}`;
    const excesses =
      this.forecasts.get(key) ??
      this.eachConstraint(trials, (values, over) =>
        // A small set would often miss a rare break, but a break that these runs show still counts.
        over === 'worst' ? computeStatistic(values, over) : forecast(values, over, runs, chance),
      );
    this.forecasts.set(key, excesses);
    return excesses;
  }

  /** Gives the total violation of that forecast, which is 0 if further runs are expected to keep every bound. */
  violation(chance = SAFE_CHANCE, trials = this.trials.length): number {
    return totalViolation(this.forecastExcesses(chance, trials));
  }

  /** Gives the share of its room that the tightest stated bound has left. One with no room is left out. */
  margin(trials = this.trials.length): number {
    const excesses = this.forecastExcesses(SAFE_CHANCE, trials).filter(
      (excess, index) => excess > 0 || (excess < 0 && !this.testbed.constraints[index]?.implied),
    );
    return Math.min(1, ...excesses.map((excess) => -excess));
  }

  private eachConstraint(trials: number, statistic: typeof computeStatistic): number[] {
    return this.testbed.constraints.map((constraint) => {
      const excesses = this.valuesOf(constraint, trials).map((value) => relativeExcess(constraint, value));
      return excesses.length === 0 ? 0 : statistic(excesses, constraint.over);
    });
  }
}

/** The total is 0 only if every constraint is kept. The logarithm stops one far miss from hiding the rest. */
export function totalViolation(excesses: number[]): number {
  return excesses.reduce((sum, excess) => sum + Math.log1p(Math.min(1e9, Math.max(0, excess))), 0);
}

const SEEDS_APART = 1_000_003;

/** Gives the seed of the nth try, from 1. No search uses it. */
export function freshSeed(seed: number, nth: number): number {
  return seed + SEEDS_APART * nth;
}
