// The search picks its best for doing well on the search's own seeds, and some of that is luck. So a
// candidate is confirmed only by runs on a seed that neither the search nor an earlier try has used.

import { judgeFamily, pairedDifference } from '../../lib/stats/difference.ts';
import type { Budget } from './budget.ts';
import { isMetric, type Problem } from './problem.ts';
import { Sample, tightestMargin, totalViolation } from './sample.ts';
import type { Candidate, Search } from './search.ts';

/** This is below the search's own chance, so that a true winner seldom misses confirmation by bad luck. */
const CONFIRMED_CHANCE = 0.9;
const HOPELESS_CHANCE = 0.2;
const BOLD = { leastChance: 0.7, leastGain: 0.02 };
const MOST_TRIES = 6;
/** After a failed try, the next candidate must be worse by this share of the objective. It doubles each time. */
const FIRST_RETREAT = 0.01;
const SEEDS_APART = 1_000_003;

export interface Confirmation {
  candidate: Candidate;
  fresh: Sample;
  /** `narrow` means that these runs kept the bounds, but too nearly to promise that other runs will. */
  verdict: 'confirmed' | 'narrow' | 'missed';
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
): Promise<Confirmation[]> {
  const { runs, seed } = problem.own.scenario;
  // A few runs could pass by luck, so a try needs the scenario's runs, or a third of this phase's trials.
  const fewest = Math.max(2, Math.min(runs, Math.floor((limit - budget.spent) / 3)));
  // Ten sets of the scenario's runs are enough to meet a collapse that would spoil one set in ten.
  const wanted = Math.max(10 * runs, 100);
  const tries: Confirmation[] = [];
  const safe = safestOfTied(problem, search);
  const bold = safe && bolderThan(safe, search);
  for (let candidate = bold ?? safe; candidate && tries.length < MOST_TRIES; ) {
    const left = limit - budget.spent;
    if (left < fewest) break;
    const most = Math.min(wanted, Math.max(fewest, Math.floor(left / 2)));
    const fresh = new Sample(problem, candidate.settings, seed + SEEDS_APART * (tries.length + 1));
    for (let trials = Math.ceil(most / 8); fresh.trials.length < most; trials *= 2) {
      await budget.extend([fresh], Math.min(trials, most));
      const isHopeless = fresh.trials.length >= 10 && fresh.violation(HOPELESS_CHANCE) > 0;
      if (fresh.setAside || isHopeless) break;
    }
    const verdict = judgeTry(fresh);
    tries.push({ candidate, fresh, verdict });
    if (verdict === 'confirmed') break;
    candidate = candidate === bold ? safe : retreatFrom(candidate, tries.length, search);
  }
  return tries;
}

/** Chooses the try to report: the one with the best verdict, and then the one that misses the bounds by least. */
export function chooseAnswer(tries: Confirmation[]): Confirmation | undefined {
  const rank = ({ verdict }: Confirmation): number => ['confirmed', 'narrow', 'missed'].indexOf(verdict);
  const violation = ({ fresh }: Confirmation): number => fresh.violation(CONFIRMED_CHANCE);
  const usable = tries.filter(({ fresh }) => !fresh.setAside);
  return usable.sort((a, b) => rank(a) - rank(b) || violation(a) - violation(b))[0];
}

function judgeTry(fresh: Sample): Confirmation['verdict'] {
  if (fresh.setAside || totalViolation(fresh.excesses()) > 0) return 'missed';
  return fresh.violation(CONFIRMED_CHANCE) === 0 ? 'confirmed' : 'narrow';
}

/** A lead within the noise means nothing, so of the candidates tied with the best this picks the safest. */
function safestOfTied({ objective }: Problem, search: Search): Candidate | undefined {
  const { best, trials } = search;
  if (!best || !search.isFeasible(best) || !isMetric(objective.name) || !Number.isFinite(best.loss(trials)))
    return best;
  const isTied = (other: Candidate): boolean => {
    if (other.setAside || other.trials.length < trials || !Number.isFinite(other.loss(trials))) return false;
    const difference = pairedDifference(best.objectives(trials), other.objectives(trials));
    const [{ low, detected } = {}] = judgeFamily([difference]);
    return search.isFeasible(other) && low !== undefined && !detected;
  };
  return [best, ...search.candidates.filter(isTied)].sort((a, b) => search.breakTie(a, b))[0];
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
  const margin = (each: Candidate): number => tightestMargin(each.forecastExcesses());
  const pickBest = (pool: Candidate[]): Candidate | undefined =>
    pool
      .filter((each) => !each.setAside && each.loss() >= least && each.loss() > failed.loss())
      .sort((a, b) => a.loss() - b.loss() || margin(b) - margin(a))[0];
  return (
    pickBest(search.alongObjective(failed)) ?? pickBest(search.candidates.filter((each) => margin(each) >= 0))
  );
}
