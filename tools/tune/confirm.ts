// The search's best has been picked for doing well on the search's seeds, so it is tried again on fresh ones.

import { judgeFamily, pairedDifference } from '../../lib/stats/difference.ts';
import type { Budget } from './budget.ts';
import { isMetric, type Problem } from './problem.ts';
import { Sample, tightestMargin, totalViolation } from './sample.ts';
import { type Candidate, SAFE_CHANCE, type Search } from './search.ts';

/** The search has already asked for more, so a true winner seldom falls short of this by luck. */
const CONFIRMED = 0.9;
const PLAUSIBLE = 0.7;
const CLEAR_GAIN = 0.02;
const MOST_TRIES = 6;
/** In sets of the scenario's runs: enough to meet a collapse that would spoil one set in ten. */
const MOST_SETS = 10;
const FEWEST_WANTED = 100;
/** After each failure, the next candidate gives up at least this share of the objective, doubling. */
const FIRST_RETREAT = 0.01;
const SEEDS_APART = 1_000_003;

export interface Confirmation {
  candidate: Candidate;
  fresh: Sample;
  /** `narrow` keeps the bounds in these runs, but too nearly to promise that others will. */
  verdict: 'confirmed' | 'narrow' | 'missed';
}

/** Every try, the last of which is the answer unless it missed. Each may take half of what is left. */
export async function confirm(
  problem: Problem,
  search: Search,
  budget: Budget,
  limit: number,
): Promise<Confirmation[]> {
  const { runs, seed } = problem.own.scenario;
  // A try on a handful of runs would pass by luck, so a late one gets a whole set, or a third of all there was.
  const fewest = Math.max(2, Math.min(runs, Math.floor((limit - budget.spent) / 3)));
  const tries: Confirmation[] = [];
  const safe = favourite(problem, search);
  const bold = safe && bolderThan(safe, search);
  for (let candidate = bold ?? safe; candidate && tries.length < MOST_TRIES; ) {
    const left = limit - budget.spent;
    if (left < fewest) break;
    const most = Math.min(Math.max(MOST_SETS * runs, FEWEST_WANTED), Math.max(fewest, Math.floor(left / 2)));
    const fresh = new Sample(problem, candidate.settings, seed + SEEDS_APART * (tries.length + 1));
    for (let trials = Math.ceil(most / 8); fresh.trials.length < most; trials *= 2) {
      await budget.extend([fresh], Math.min(trials, most));
      if (fresh.setAside || isHopeless(fresh)) break;
    }
    tries.push({ candidate, fresh, verdict: verdictOn(fresh) });
    if (verdictOn(fresh) === 'confirmed') break;
    candidate = candidate === bold ? safe : nextAfter(candidate, tries.length, search);
  }
  return tries;
}

/** The try to report: the confirmed one, or else the one nearest to being so. */
export function chooseAnswer(tries: Confirmation[]): Confirmation | undefined {
  const rank = ({ verdict }: Confirmation): number => ['confirmed', 'narrow', 'missed'].indexOf(verdict);
  const shortfall = ({ fresh }: Confirmation): number => totalViolation(fresh.forecastExcesses(CONFIRMED));
  return tries
    .filter(({ fresh }) => !fresh.setAside)
    .sort((a, b) => rank(a) - rank(b) || shortfall(a) - shortfall(b))[0];
}

function isHopeless(fresh: Sample): boolean {
  return fresh.trials.length >= 10 && totalViolation(fresh.forecastExcesses(0.2)) > 0;
}

function verdictOn(fresh: Sample): Confirmation['verdict'] {
  if (fresh.setAside || totalViolation(fresh.excesses()) > 0) return 'missed';
  return totalViolation(fresh.forecastExcesses(CONFIRMED)) === 0 ? 'confirmed' : 'narrow';
}

/** Of the feasible candidates whose objective cannot be told from the best's: the most margin, then the simplest. */
function favourite({ objective }: Problem, search: Search): Candidate | undefined {
  const { best, trials } = search;
  if (!best || !search.isFeasible(best) || !isMetric(objective.name) || !Number.isFinite(best.loss(trials)))
    return best;
  const isTied = (other: Candidate): boolean => {
    if (other.setAside || other.trials.length < trials || !Number.isFinite(other.loss(trials))) return false;
    const [{ low, detected } = {}] = judgeFamily([
      pairedDifference(best.objectives(trials), other.objectives(trials)),
    ]);
    return search.isFeasible(other) && low !== undefined && !detected;
  };
  return [best, ...search.candidates.filter(isTied)].sort((a, b) => search.breakTie(a, b))[0];
}

/** A clearly better candidate that only the search's caution ruled out. More runs may show that it is safe. */
function bolderThan(safe: Candidate, { candidates, trials }: Search): Candidate | undefined {
  const worthATry = safe.loss(trials) - Math.abs(safe.loss(trials)) * CLEAR_GAIN;
  return candidates
    .filter((each) => !each.setAside && each.trials.length * 2 > trials && each.loss() < worthATry)
    .filter((each) => totalViolation(each.forecastExcesses(PLAUSIBLE)) === 0)
    .sort((a, b) => a.loss() - b.loss())[0];
}

/**
 * The best candidate that gives up enough of the objective to be safer. Where that is a varied path, only it
 * moves. Otherwise the candidate must have looked safe for as far as it was run.
 */
function nextAfter(failed: Candidate, failures: number, search: Search): Candidate | undefined {
  const least = failed.loss() + Math.abs(failed.loss()) * FIRST_RETREAT * 2 ** (failures - 1);
  const margin = (each: Candidate): number => tightestMargin(each.forecastExcesses(SAFE_CHANCE));
  const bestOf = (pool: Candidate[]): Candidate | undefined =>
    pool
      .filter((each) => !each.setAside && each.loss() >= least && each.loss() > failed.loss())
      .sort((a, b) => a.loss() - b.loss() || margin(b) - margin(a))[0];
  return (
    bestOf(search.alongObjective(failed)) ?? bestOf(search.candidates.filter((each) => margin(each) >= 0))
  );
}
