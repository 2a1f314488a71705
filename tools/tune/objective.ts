// Reads what a search optimises from a sample.

import { METRIC_NAMES, METRICS, type Metric } from '../../engine/results/metrics.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { computeStatistic } from '../search/forecast.ts';
import type { Sample } from '../search/sample.ts';
import { countCalm } from '../search/survive.ts';
import { parseAmount } from './axis.ts';

/** These grow with the number of jobs. */
const TOTALS = ['count', 'tokens', 'money'];

export interface Objective {
  goal: 'minimize' | 'maximize';
  /** This names a metric or a varied path. */
  name: string;
}

export function isMetric(name: string): name is Metric {
  return METRIC_NAMES.includes(name as Metric);
}

/** Gives each trial's objective: a path's value, or a metric's mean over the sweep (NaN if it is missing). */
export function objectiveValues({ name }: Objective, { trials, settings, cells }: Sample): number[] {
  const calm = countCalm(cells);
  return trials.map((results) =>
    isMetric(name)
      ? meanOver(results.slice(0, calm), ({ metrics }) => metrics[name])
      : (parseAmount(settings[name])?.value ?? Number.NaN),
  );
}

/**
 * Gives each trial's objective in the form that ranks candidates, in which less is better. Users who are kept
 * waiting send less, so with users a total that is minimised is taken for each job.
 */
export function losses(objective: Objective, sample: Sample): number[] {
  const { goal, name } = objective;
  const values = objectiveValues(objective, sample);
  if (goal === 'maximize') return values.map((value) => -value);
  const hasUsers = sample.cells.some(({ classes }) => classes.some(({ users }) => users));
  if (!hasUsers || !isMetric(name) || !TOTALS.includes(METRICS[name].unit)) return values;
  return sample.trials.map(
    (results, trial) =>
      (values[trial] as number) /
      meanOver(results.slice(0, countCalm(sample.cells)), ({ metrics }) => metrics.jobs),
  );
}

/** Gives the mean loss of the first `trials` trials. A path's loss needs no run. */
export function meanLoss(objective: Objective, sample: Sample, trials = sample.trials.length): number {
  const { goal, name } = objective;
  const loss = isMetric(name)
    ? computeStatistic(losses(objective, sample).slice(0, trials), 'mean')
    : (goal === 'minimize' ? 1 : -1) * (parseAmount(sample.settings[name])?.value as number);
  return Number.isNaN(loss) ? Number.POSITIVE_INFINITY : loss;
}

function meanOver(results: RunResult[], read: (result: RunResult) => number | undefined): number {
  return computeStatistic(
    results.map((result) => read(result) ?? Number.NaN),
    'mean',
  );
}
