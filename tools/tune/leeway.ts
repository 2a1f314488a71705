// How far each of the winner's settings can move, alone, before a constraint breaks.

import type { SweptValue } from '../../engine/results/point.ts';
import type { Axis } from './axis.ts';
import type { Budget } from './budget.ts';
import type { Problem } from './problem.ts';
import { totalViolation } from './sample.ts';
import { type Candidate, SAFE_CHANCE, type Search } from './search.ts';

/** On each side of a value: the end of the range, then three halvings. */
const PROBES = 4;

export interface Leeway {
  path: string;
  /** The lowest and highest values that were found to hold or, for choices with no order, each that was. */
  holds: SweptValue[];
  /** Which end of its range the winner lies at, if any. */
  edge?: 'min' | 'max';
}

export async function measureLeeway(
  problem: Problem,
  search: Search,
  budget: Budget,
  winner: Candidate,
): Promise<Leeway[]> {
  const { axes } = problem;
  const trials = Math.max(
    1,
    Math.min(search.trials, Math.floor(budget.left / (axes.length * (PROBES + 2) + 1))),
  );
  await budget.extend([winner], trials);
  const own = winner.forecastExcesses(SAFE_CHANCE, trials);
  const whole = winner.forecastExcesses(SAFE_CHANCE);

  /** A few trials understate the noise, so what they hide of the winner's is added to the other's. */
  async function holds(axis: number, index: number): Promise<boolean> {
    if (index === winner.position[axis]) return true;
    const [other] = await budget.extend([search.candidateAt(winner.position.with(axis, index))], trials);
    if (!other) return false;
    const hidden = (each: number): number => Math.min(0, whole[each] as number) - (own[each] as number);
    return (
      totalViolation(
        other.forecastExcesses(SAFE_CHANCE, trials).map((excess, each) => excess + hidden(each)),
      ) === 0
    );
  }

  async function farthest(axis: number, end: number): Promise<number> {
    let [good, bad] = [winner.position[axis] as number, end];
    if (await holds(axis, end)) return end;
    for (let probe = 1; probe < PROBES && Math.abs(good - bad) > 1; probe++) {
      const middle = Math.round((good + bad) / 2);
      if (await holds(axis, middle)) good = middle;
      else bad = middle;
    }
    return good;
  }

  const leeway: Leeway[] = [];
  for (const [axis, { path, values, isOrdered }] of axes.entries()) {
    const indices = isOrdered ? [await farthest(axis, 0), await farthest(axis, values.length - 1)] : [];
    if (!isOrdered) for (const index of values.keys()) if (await holds(axis, index)) indices.push(index);
    // A setting that was left as it is, and could as well be otherwise, says nothing by lying at an edge.
    const isIdle =
      !search.isChanged(winner, axis) && new Set(indices).size > 1 && path !== problem.objective.name;
    const edge = isIdle ? undefined : edgeOf(axes[axis] as Axis, winner.position[axis] as number);
    leeway.push({ path, holds: indices.map((index) => values[index] as SweptValue), edge });
  }
  return leeway;
}

function edgeOf({ values, isOrdered, isRange }: Axis, index: number): Leeway['edge'] {
  // Of two choices, each is at an end.
  if (!isOrdered || values.length < (isRange ? 2 : 3)) return undefined;
  if (index === 0) return 'min';
  return index === values.length - 1 ? 'max' : undefined;
}
