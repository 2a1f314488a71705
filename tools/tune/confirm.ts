// The search picks its best for doing well on the search's own seeds, and some of that is luck. So a
// candidate is confirmed only by runs on a seed that neither the search nor an earlier try has used.

import type { Budget } from '../search/budget.ts';
import { freshSeed, Sample, totalViolation } from '../search/sample.ts';
import type { Candidate } from './candidate.ts';
import { chooseAmongEquals } from './equals.ts';
import { sturdierThan } from './hard-runs.ts';
import { isMetric } from './objective.ts';
import type { Problem } from './problem.ts';
import type { Search } from './search.ts';
import type { Sturdiness } from './sturdiness.ts';

/** This is below the search's own chance, so that a true winner seldom misses confirmation by bad luck. */
const CONFIRMED_CHANCE = 0.9;
/** Trouble that spoils one run in ten shows in this many runs 19 times in 20, so fewer confirm nothing. */
export const FEWEST_TO_CONFIRM = 30;
/** Runs that agree in every metric have met no chance, so fewer of them will do. */
const FEWEST_IF_ALL_ALIKE = 8;
/** Trouble that spoils one run in a hundred shows in this many, and a try gets them if the budget allows. */
const WANTED_TRIALS = 300;
const MOST_PER_TRY = 1 / 6;
const HOPELESS_CHANCE = 0.2;
const BOLD = { leastChance: 0.7, leastGain: 0.02 };
const MOST_TRIES = 6;
/** After a failed try, the next candidate must be worse by this share of the objective. It doubles each time. */
const FIRST_RETREAT = 0.01;

export type FreshVerdict = 'confirmed' | 'narrow' | 'unconfirmed' | 'missed';
const BEST_FIRST: FreshVerdict[] = ['confirmed', 'narrow', 'unconfirmed', 'missed'];

export interface Confirmation {
  candidate: Candidate;
  fresh: Sample;
  verdict: FreshVerdict;
}

/** Gives a sample up to `most` trials, unless it proves hopeless sooner, and judges it. */
export async function tryFresh(fresh: Sample, budget: Budget, most: number): Promise<FreshVerdict> {
  for (let trials = Math.ceil(most / 8); fresh.trials.length < most; trials *= 2) {
    const [extended] = await budget.extend([fresh], Math.min(trials, most));
    const isHopeless = fresh.hasTripped || (fresh.trials.length >= 8 && fresh.violation(HOPELESS_CHANCE) > 0);
    if (!extended || isHopeless) break;
  }
  if (fresh.setAside || totalViolation(fresh.excesses()) > 0) return 'missed';
  if (fresh.trials.length < (isFreeOfChance(fresh) ? FEWEST_IF_ALL_ALIKE : FEWEST_TO_CONFIRM))
    return 'unconfirmed';
  // A narrow sample kept the bounds, but too nearly to promise that other runs will.
  return fresh.violation(CONFIRMED_CHANCE) === 0 ? 'confirmed' : 'narrow';
}

function isFreeOfChance({ trials }: Sample): boolean {
  const figures = trials.map((results) => JSON.stringify(results.map(({ metrics }) => metrics)));
  return new Set(figures).size === 1;
}

/**
 * Tries candidates on fresh seeds until one is confirmed, and returns every try. A try takes half of the
 * trials left under `limit` at most, unless that is too few, so that a failure leaves some for a safer
 * candidate.
 */
export async function confirm(
  problem: Problem,
  search: Search,
  budget: Budget,
  limit: number,
  sturdiness: Sturdiness,
): Promise<Confirmation[]> {
  const { runs, seed } = problem.own.scenario;
  // Ten sets of the scenario's runs are enough to meet a collapse that would spoil one set in ten.
  const wanted = Math.min(Math.max(10 * runs, WANTED_TRIALS), Math.floor(budget.total * MOST_PER_TRY));
  const tries: Confirmation[] = [];
  const safe = await chooseAmongEquals(problem, search, sturdiness);
  let retreats = 0;
  const canTryTwice = limit - budget.spent >= 2 * FEWEST_TO_CONFIRM;
  const bold = safe && canTryTwice ? bolderThan(safe, search) : undefined;
  for (let candidate = bold ?? safe; candidate && tries.length < MOST_TRIES; ) {
    const left = limit - budget.spent;
    if (left < (tries.length > 0 ? FEWEST_IF_ALL_ALIKE : 1)) break;
    const most = Math.min(left, Math.max(FEWEST_TO_CONFIRM, Math.min(wanted, Math.floor(left / 2))));
    const fresh = new Sample(problem, candidate.settings, freshSeed(seed, tries.length + 1));
    const verdict = await tryFresh(fresh, budget, most);
    tries.push({ candidate, fresh, verdict });
    if (verdict === 'confirmed') break;
    // Other settings leave a path's objective as it is, but would move a metric.
    const sturdier: Candidate | undefined = isMetric(problem.objective.name)
      ? undefined
      : await sturdierThan({ candidate, fresh }, problem, search, budget, limit - FEWEST_TO_CONFIRM);
    if (sturdier && !tries.some((each) => each.candidate === sturdier)) candidate = sturdier;
    else candidate = candidate === bold ? safe : retreatFrom(candidate, ++retreats, search);
  }
  return tries;
}

/** Chooses the try to report: the one with the best verdict, and then the one that misses the bounds by least. */
export function chooseAnswer(tries: Confirmation[]): Confirmation | undefined {
  const rank = ({ verdict }: Confirmation): number => BEST_FIRST.indexOf(verdict);
  const violation = ({ fresh }: Confirmation): number => fresh.violation(CONFIRMED_CHANCE);
  const usable = tries.filter(({ fresh }) => !fresh.setAside);
  return usable.sort((a, b) => rank(a) - rank(b) || violation(a) - violation(b))[0];
}

/** Finds a clearly better candidate that the search was too cautious to pick. More runs may prove it safe. */
function bolderThan(safe: Candidate, { candidates, trials }: Search): Candidate | undefined {
  const worthATry = safe.loss(trials) - Math.abs(safe.loss(trials)) * BOLD.leastGain;
  return candidates
    .filter((each) => !each.setAside && each.trials.length * 2 > trials && each.loss() < worthATry)
    .filter((each) => each.violation(BOLD.leastChance) === 0)
    .sort((a, b) => a.loss() - b.loss())[0];
}

/**
 * Picks the next candidate after a failed try: the best one that gives up enough of the objective to be
 * safer. If the objective is a varied path, only that path moves. Otherwise the candidate must have looked
 * safe so far.
 */
function retreatFrom(failed: Candidate, failures: number, search: Search): Candidate | undefined {
  const least = failed.loss() + Math.abs(failed.loss()) * FIRST_RETREAT * 2 ** (failures - 1);
  const pickBest = (pool: Candidate[]): Candidate | undefined =>
    pool
      .filter((each) => !each.setAside && each.loss() >= least && each.loss() > failed.loss())
      .sort((a, b) => a.loss() - b.loss() || b.margin() - a.margin())[0];
  return (
    pickBest(search.alongObjective(failed)) ??
    pickBest(search.candidates.filter((each) => each.margin() >= 0))
  );
}
