// A lead within the noise means nothing, so the choice among candidates that tie goes by other things.

import { judgeFamily, pairedDifference } from '../../lib/stats/difference.ts';
import type { Candidate } from './candidate.ts';
import { isMetric, losses } from './objective.ts';
import type { Problem } from './problem.ts';
import type { Search } from './search.ts';
import type { Sturdiness } from './sturdiness.ts';

/** These settings cut calls short, so they are the first to be raised. */
const TIME_LIMIT = /\.(timeout|deadline)\b/;

/**
 * Starts from the tied candidate with the most room to its bounds. Another takes its place if it ties too, and
 * breaks under fewer of a bad day's troubles. The search drops an equal early, so this also proposes its own.
 */
export async function chooseAmongEquals(
  problem: Problem,
  search: Search,
  sturdiness: Sturdiness,
): Promise<Candidate | undefined> {
  const { axes, objective } = problem;
  const { best, trials } = search;
  if (!best || !search.isFeasible(best) || !Number.isFinite(best.loss(trials))) return best;
  const firstLosses = (each: Candidate): number[] => losses(objective, each).slice(0, trials);
  const isTied = (other: Candidate): boolean => {
    if (other.setAside || other.trials.length < trials || !Number.isFinite(other.loss(trials))) return false;
    if (!search.isFeasible(other)) return false;
    if (other.loss(trials) === best.loss(trials)) return true;
    if (!isMetric(objective.name)) return false;
    const [{ low, detected } = {}] = judgeFamily([pairedDifference(firstLosses(best), firstLosses(other))]);
    return low !== undefined && !detected;
  };
  let chosen = [best, ...search.candidates.filter(isTied)].sort((a, b) =>
    search.breakTie(a, b),
  )[0] as Candidate;

  const policies = axes
    .filter(({ path, isOrdered }) => isOrdered && path.startsWith('arms.') && path !== objective.name)
    .sort((a, b) => Number(TIME_LIMIT.test(b.path)) - Number(TIME_LIMIT.test(a.path)));
  for (const axis of policies) {
    const index = axes.indexOf(axis);
    const { length } = axis.values;
    const raised = Math.min(length - 1, (chosen.position[index] as number) + Math.ceil(length / 3));
    const rival = search.candidateAt(chosen.position.with(index, raised));
    if (rival !== chosen && (await sturdiness.isSturdier(rival, chosen, trials)) && isTied(rival))
      chosen = rival;
  }
  return chosen;
}
