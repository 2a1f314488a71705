// Finds what stops a better objective: the nearest candidate that has one, and the constraint that it broke.

import { asStated, type Constraint } from '../search/constraints.ts';
import { estimateMean, estimateStatistic } from '../search/estimate.ts';
import type { Sample } from '../search/sample.ts';
import type { Candidate } from './candidate.ts';
import type { Confirmation } from './confirm.ts';
import { meanLoss, objectiveValues } from './objective.ts';
import type { Problem } from './problem.ts';
import type { TuneResult } from './result.ts';
import type { Search } from './search.ts';

export function findRunnerUp(
  { constraints, objective }: Problem,
  search: Search,
  tries: Confirmation[],
  winner: Candidate,
): Pick<TuneResult, 'binds' | 'runnerUp'> {
  const isBetter = (each: Sample): boolean =>
    each.trials.length > 0 && meanLoss(objective, each) < winner.loss(each.trials.length);
  const distance = ({ position }: Candidate): number =>
    position.filter((index, axis) => index !== winner.position[axis]).length;
  const overturned = tries.filter(({ candidate }) => candidate !== winner).map(({ fresh }) => fresh);
  const others = search.candidates.toSorted((a, b) => distance(a) - distance(b) || b.loss() - a.loss());
  const nearest = [...overturned.reverse(), ...others].find((each) => isBetter(each) && each.violation() > 0);
  if (!nearest) return {};

  // A bound that its runs broke says more than one that they only came near.
  const broken = nearest.excesses();
  const within = Math.max(...broken) <= 0;
  const excesses = within ? nearest.forecastExcesses() : broken;
  const constraint = constraints[excesses.indexOf(Math.max(...excesses))] as Constraint;
  return {
    binds: asStated(constraint),
    runnerUp: {
      settings: nearest.settings,
      objective: estimateMean(objectiveValues(objective, nearest))?.value,
      estimate: nearest.hasTripped ? undefined : estimateStatistic(constraint, nearest.valuesOf(constraint)),
      within,
    },
  };
}
