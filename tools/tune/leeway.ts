// Finds how far each of the winner's settings can move, with the others fixed, before a constraint breaks.

import type { SweptValue } from '../../engine/results/point.ts';
import type { Budget } from '../search/budget.ts';
import { SAFE_CHANCE, totalViolation } from '../search/sample.ts';
import type { Axis } from './axis.ts';
import type { Candidate } from './candidate.ts';
import type { Problem } from './problem.ts';
import type { Search } from './search.ts';

/** Each side of a value gets this many probes: one at the end of the range, and the rest by bisection. */
const PROBES = 4;

export interface Leeway {
  path: string;
  /** These are the lowest and highest values that passed or, for unordered choices, all that passed. */
  holds: SweptValue[];
  /** This is set if the winner lies at an end of its range. */
  edge?: 'min' | 'max';
}

export async function measureLeeway(
  problem: Problem,
  search: Search,
  budget: Budget,
  winner: Candidate,
): Promise<Leeway[]> {
  const { axes } = problem;
  const affordable = Math.floor(budget.left / (axes.length * (PROBES + 2) + 1));
  const trials = Math.max(1, Math.min(search.trials, affordable));
  await budget.extend([winner], trials);
  const onFewTrials = winner.forecastExcesses(SAFE_CHANCE, trials);
  // A few trials understate the noise, so every probe is shifted by as much as they flatter the winner.
  const shifts = winner
    .forecastExcesses()
    .map((excess, each) => Math.min(0, excess) - (onFewTrials[each] as number));

  async function holds(axis: number, index: number): Promise<boolean> {
    if (index === winner.position[axis]) return true;
    const candidate = search.candidateAt(winner.position.with(axis, index));
    // The search has already asked for a better objective, on more trials than these.
    if (axes[axis]?.path === problem.objective.name && candidate.loss() < winner.loss()) return false;
    const [other] = await budget.extend([candidate], trials);
    if (!other) return false;
    const excesses = other.forecastExcesses(SAFE_CHANCE, trials);
    return totalViolation(excesses.map((excess, each) => excess + (shifts[each] as number))) === 0;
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
    // An unchanged setting whose other values pass too gives no reason to widen its range.
    const isIrrelevant =
      !search.isChanged(winner, axis) && new Set(indices).size > 1 && path !== problem.objective.name;
    const edge = isIrrelevant ? undefined : edgeAt(axes[axis] as Axis, winner.position[axis] as number);
    leeway.push({ path, holds: indices.map((index) => values[index] as SweptValue), edge });
  }
  return leeway;
}

function edgeAt({ values, isOrdered, isRange }: Axis, index: number): Leeway['edge'] {
  // With only two choices both lie at an end, so an edge would mean nothing.
  if (!isOrdered || values.length < (isRange ? 2 : 3)) return undefined;
  if (index === 0) return 'min';
  return index === values.length - 1 ? 'max' : undefined;
}
