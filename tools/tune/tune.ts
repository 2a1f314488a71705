// A whole search: find the best, confirm it on fresh seeds, and see how far its settings can move.

import type { Executor } from '../../engine/executor.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import { InputError } from '../../lib/input/errors.ts';
import { Budget, FEWEST_TRIALS, usualBudget } from '../search/budget.ts';
import { listGrounds } from '../search/grounds.ts';
import type { Candidate } from './candidate.ts';
import { type Confirmation, chooseAnswer, confirm, FEWEST_TO_CONFIRM } from './confirm.ts';
import { measureLeeway } from './leeway.ts';
import { isMetric } from './objective.ts';
import { compareWithOwnSettings } from './own-settings.ts';
import type { Problem } from './problem.ts';
import { summarizeFreshRuns, type TuneResult } from './result.ts';
import { findRunnerUp } from './runner-up.ts';
import { Search } from './search.ts';
import { Sturdiness } from './sturdiness.ts';

/** Two cores run this many jobs in under a minute. An edge takes fewer runs to find than a metric's optimum. */
const USUAL_JOBS = { path: 3_000_000, metric: 6_000_000 };
/** The search leaves this share of the budget for what follows, or else `trials`, up to the `most` share. */
const RESERVE = { share: 0.32, trials: 100, most: 0.6 };
/** Confirmation leaves this share, for the file's own settings and the leeway. */
const LAST_SHARE = 0.07;

export interface Tuning {
  result: TuneResult;
  candidates: Candidate[];
  best: Candidate | undefined;
}

export function budgetFor({ own, objective }: Problem, wanted: number | undefined): number {
  const least = FEWEST_TRIALS * own.cells.length;
  if (wanted === undefined) return usualBudget(own, USUAL_JOBS[isMetric(objective.name) ? 'metric' : 'path']);
  if (wanted >= least) return wanted;
  throw new InputError(
    `a budget of ${wanted} runs cannot both find and confirm a winner. Give it at least ${least}.`,
  );
}

/** Once `signal` aborts, the executor must fail, and the result is the best so far. */
export async function tune(
  problem: Problem,
  execute: Executor,
  runs: number,
  signal?: AbortSignal,
): Promise<Tuning> {
  const budget = new Budget(problem, execute, runs);
  const search = new Search(problem, budget, searchAllowance(budget.total));
  const sturdiness = new Sturdiness(problem, execute, budget);
  let found: Partial<TuneResult> = {};
  let answer: Confirmation | undefined;
  try {
    await search.run();
    const limit = Math.max(Math.floor(budget.total * (1 - LAST_SHARE)), budget.spent + FEWEST_TO_CONFIRM);
    const tries = await confirm(problem, search, budget, Math.min(limit, budget.total - 1), sturdiness);
    answer = chooseAnswer(tries);
    if (answer) {
      const { candidate, fresh, verdict } = answer;
      const feasible = verdict === 'confirmed' || verdict === 'narrow';
      const figures = summarizeFreshRuns(problem, fresh);
      found = { feasible, status: verdict, figures, overturned: tries.indexOf(answer) };
      Object.assign(found, await compareWithOwnSettings(problem, budget, fresh, figures));
      if (feasible) {
        found.leeway = await measureLeeway(problem, search, budget, candidate);
        Object.assign(found, findRunnerUp(problem, search, tries, candidate));
        // The search's own runs may have been tried under trouble already.
        found.thinnest = await sturdiness.findThinnest(
          candidate.trials.length >= search.trials ? candidate : fresh,
        );
      }
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }

  const best = answer?.candidate ?? search.best;
  const { candidates } = search;
  const { objective } = problem;
  const result: TuneResult = {
    name: problem.own.name,
    arm: problem.arm,
    objective: isMetric(objective.name) ? { ...objective, unit: METRICS[objective.name].unit } : objective,
    vary: problem.vary,
    varyChosen: problem.isVaryChosen,
    feasible: false,
    status: 'unconfirmed',
    best: best?.settings ?? {},
    warmupMs: problem.own.scenario.warmup,
    leeway: [],
    runs: budget.spent * problem.own.cells.length - sturdiness.overcharged,
    budget: runs,
    candidates: candidates.length,
    overturned: 0,
    setAside: candidates.flatMap(({ settings, setAside }) =>
      setAside ? { settings, reason: setAside } : [],
    ),
    ...(await listGrounds(problem, best?.settings ?? {}, answer?.fresh, [objective.name].filter(isMetric))),
    ...found,
  };
  return { result, candidates, best };
}

/** Leaves enough to confirm a winner, if the budget has that and something to search with. */
function searchAllowance(total: number): number {
  const toConfirm = total >= FEWEST_TO_CONFIRM + 10 ? FEWEST_TO_CONFIRM + 1 : 0;
  return Math.floor(
    total - Math.max(total * RESERVE.share, Math.min(total * RESERVE.most, RESERVE.trials), toConfirm),
  );
}
