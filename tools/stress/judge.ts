// What the runs of a sample say about an arm: whether it broke, and whether further runs would agree.

import type { TroubleLevels, TroubleName } from '../../engine/scenario/survive.ts';
import { studentQuantile } from '../../lib/stats/student.ts';
import { summarize } from '../../lib/stats/summary.ts';
import { type Constraint, relativeExcess } from '../search/constraints.ts';
import { computeStatistic } from '../search/forecast.ts';
import { SAFE_CHANCE, type Sample, totalViolation } from '../search/sample.ts';
import type { Target } from './target.ts';

/** Levels are shares, factors or milliseconds, as in the result of `stress`. */
export interface RoughMargin {
  trouble: TroubleName;
  survives: number;
  breaks: number;
}

/** With fewer runs than this, a margin is not confirmed. */
export const FEWEST_FRESH_TRIALS = 8;

/** Gives the index of a cell whose run would never have ended, or -1. Only the default horizon stopped it. */
export function findEndlessCell(sample: Sample): number {
  return sample.cells.findIndex(
    ({ horizon }, cell) =>
      horizon === undefined &&
      sample.resultsAt(cell).some(({ metrics, tripped }) => !tripped && metrics.cut_at_ms !== undefined),
  );
}

/** A sample is not run if its level is past the limits of a scenario, or if the budget is spent. */
export function wasRun({ cells, trials, setAside }: Sample): boolean {
  return cells.length > 0 && (trials.length > 0 || setAside !== undefined);
}

/** `run` would fail these very runs. One that cannot be finished, as when it retries without end, is a break. */
export function isBroken(sample: Sample): boolean {
  if (sample.setAside || sample.hasTripped) return true;
  return findEndlessCell(sample) >= 0 || totalViolation(sample.excesses()) > 0;
}

/** A further set of the scenario's runs would fail 19 times in 20. */
export function isClearlyBroken(sample: Sample): boolean {
  return (
    isBroken(sample) &&
    (Boolean(sample.setAside) || findEndlessCell(sample) >= 0 || sample.violation(1 - SAFE_CHANCE) > 0)
  );
}

/** A further set of the scenario's runs would keep every bound 19 times in 20. */
export function isSafe({ own, constraints }: Target, sample: Sample): boolean {
  if (isBroken(sample) || sample.violation() > 0) return false;
  return constraints.every(
    (each) => each.over !== 'worst' || forecastWorst(each, sample, own.scenario.runs) <= 0,
  );
}

/** The worst of further runs is as likely as not to pass the worst so far, so this goes by their spread. */
function forecastWorst(constraint: Constraint, sample: Sample, runs: number): number {
  const excesses = sample.valuesOf(constraint).map((value) => relativeExcess(constraint, value));
  if (excesses.length < FEWEST_FRESH_TRIALS) return 0;
  const { n, mean, sd = 0 } = summarize(excesses);
  return mean + studentQuantile(SAFE_CHANCE ** (1 / runs), n - 1) * sd * Math.sqrt(1 + 1 / n);
}

/** Gives the index of the constraint that is furthest out of bounds, or nearest to it. */
export function findWeakest(excesses: number[]): number {
  return excesses.indexOf(Math.max(...excesses));
}

/** Gives the median run's p95 latency, at the sweep point where it is longest. */
export function measureLatency(sample: Sample): number {
  const medians = sample.cells.map((_, cell) =>
    computeStatistic(
      sample.resultsAt(cell).map(({ metrics }) => metrics.latency_p95_ms ?? 0),
      'median',
    ),
  );
  return Math.max(...medians);
}

/** A run with more traffic costs more, and says more, so fewer of them are made. */
export function trialsAt({ growth = 1, spike = 1 }: TroubleLevels, trials: number): number {
  const traffic = growth * (0.9 + spike / 10);
  return Math.max(Math.min(trials, FEWEST_FRESH_TRIALS), Math.round(trials / Math.max(1, traffic / 1.5)));
}
