// Sets the winner against the file's own settings, on the same fresh seed.

import type { Budget } from '../search/budget.ts';
import { estimateMean } from '../search/estimate.ts';
import { Sample } from '../search/sample.ts';
import { fewerJobs } from '../search/work.ts';
import { parseAmount } from './axis.ts';
import { isMetric, objectiveValues } from './objective.ts';
import { ownValueAt, type Problem } from './problem.ts';
import { type FreshResult, summarizeFreshRuns, type TuneResult } from './result.ts';

/** Where the objective needs no run, this share of the budget is enough to see how the file's settings fare. */
const GLANCE = 1 / 60;

export async function compareWithOwnSettings(
  problem: Problem,
  budget: Budget,
  fresh: Sample,
  figures: FreshResult,
): Promise<Pick<TuneResult, 'own' | 'gain' | 'fewerJobs' | 'figures'>> {
  const { axes, objective, own: plan } = problem;
  const settings = Object.fromEntries(axes.map(({ path }) => [path, ownValueAt(plan, path)]));
  const isBest = Object.entries(fresh.settings).every(([path, value]) => isSame(value, settings[path]));
  const own = isBest ? fresh : new Sample(problem, {}, fresh.seed);
  const wanted = isMetric(objective.name) ? fresh.trials.length : Math.ceil(budget.total * GLANCE);
  await budget.extend([own], Math.min(fresh.trials.length, wanted, Math.ceil(budget.left / 2)));
  if (own.setAside || own.trials.length === 0) return { own: { settings, setAside: own.setAside } };

  const ownValue = parseAmount(settings[objective.name])?.value ?? Number.NaN;
  const before = isMetric(objective.name) ? objectiveValues(objective, own) : own.trials.map(() => ownValue);
  // The two means and the gain all come from the trials that both have, so that they agree.
  const after = objectiveValues(objective, fresh).slice(0, before.length);
  return {
    figures: { ...figures, objective: estimateMean(after) },
    own: {
      settings,
      isBest,
      figures: { ...summarizeFreshRuns(problem, own), objective: estimateMean(before) },
    },
    gain: estimateMean(before.map((value, trial) => (after[trial] as number) - value)),
    fewerJobs: fewerJobs(fresh, own),
  };
}

/** A duration may be spelt in two ways. */
function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(parseAmount(one) ?? one) === JSON.stringify(parseAmount(other) ?? other);
}
