// A try that fails on fresh seeds has found runs that are hard for its settings, which the search never met.
// Trouble is rare in runs drawn at random, but these few have it for certain, so they show cheaply which
// settings would have borne it.

import type { Budget } from '../search/budget.ts';
import { relativeExcess } from '../search/constraints.ts';
import { Sample, totalViolation } from '../search/sample.ts';
import type { Candidate } from './candidate.ts';
import type { Position } from './moves.ts';
import type { Problem } from './problem.ts';
import type { Search } from './search.ts';

const HARD_RUNS = 3;
/** A step is this share of its axis. */
const STEP = 1 / 4;
/** Settings are sturdier only if they miss by less than this share of what the failed ones did. */
const CLEARLY_LESS = 0.5;

/** Finds settings with the same objective that do clearly better in the try's worst runs, within `limit`. */
export async function sturdierThan(
  failed: { candidate: Candidate; fresh: Sample },
  problem: Problem,
  search: Search,
  budget: Budget,
  limit: number,
): Promise<Candidate | undefined> {
  const runs = hardestRuns(problem, failed.fresh);
  const probes = new Map<string, Sample>();
  async function missAt(position: Position): Promise<number> {
    const probe =
      probes.get(String(position)) ??
      new Sample(problem, search.candidateAt(position).settings, failed.fresh.seed);
    probes.set(String(position), probe);
    probe.runs = runs;
    const [made] = await budget.extend([probe], runs.length, limit);
    return made ? totalViolation(made.excesses()) : Number.POSITIVE_INFINITY;
  }

  const others = [...problem.axes.entries()].filter(([, { path }]) => path !== problem.objective.name);
  if (runs.length === 0 || others.length === 0) return undefined;
  let { position } = failed.candidate;
  const first = await missAt(position);
  let least = first;
  for (let before = Number.POSITIVE_INFINITY; least > 0 && least < before; ) {
    before = least;
    for (const [axis, { values }] of others) {
      for (const next of search.moves.neighbours(position, axis, Math.ceil(values.length * STEP))) {
        const miss = least > 0 ? await missAt(next) : 0;
        if (miss < least) [position, least] = [next, miss];
      }
    }
  }
  return least < CLEARLY_LESS * first ? search.candidateAt(position) : undefined;
}

/** Gives the numbers of the runs that are farthest out of bounds. */
function hardestRuns({ constraints }: Problem, { trials, cells }: Sample): number[] {
  const misses = trials.map((results, index) => {
    const excesses = constraints.map((constraint) => {
      const [result, cell] = [results[constraint.cell], cells[constraint.cell]];
      const value = result && cell && constraint.read(result, cell);
      return value === undefined ? 0 : relativeExcess(constraint, value);
    });
    return { run: index + 1, miss: totalViolation(excesses) };
  });
  return misses
    .filter(({ miss }) => miss > 0)
    .sort((a, b) => b.miss - a.miss)
    .slice(0, HARD_RUNS)
    .map(({ run }) => run);
}
