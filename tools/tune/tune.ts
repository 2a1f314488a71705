// A whole search: find the best, confirm it on fresh seeds, and see how far its settings can move.

import type { Executor } from '../../engine/executor.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import { InputError } from '../../lib/input/errors.ts';
import { parseAmount } from './axis.ts';
import { Budget, FEWEST_TRIALS, usualBudget } from './budget.ts';
import { type Confirmation, chooseAnswer, confirm } from './confirm.ts';
import type { Constraint } from './constraints.ts';
import { measureLeeway } from './leeway.ts';
import { isMetric, ownValueAt, type Problem } from './problem.ts';
import { asStated, estimateMean, summarizeFreshRuns, type TuneResult } from './result.ts';
import { Sample } from './sample.ts';
import { type Candidate, Search } from './search.ts';
import { fewerJobs } from './work.ts';

/** Each phase ends once this share of the budget is spent. What one leaves unspent goes to the next. */
const SPENT_BY = { search: 0.68, confirmation: 0.93 };

export interface Tuning {
  result: TuneResult;
  candidates: Candidate[];
  best: Candidate | undefined;
}

export function budgetFor({ own }: Problem, wanted: number | undefined): number {
  const least = FEWEST_TRIALS * own.cells.length;
  if (wanted === undefined) return usualBudget(own);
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
  const search = new Search(problem, budget);
  let found: Partial<TuneResult> = {};
  let best: Candidate | undefined;
  try {
    await search.run(Math.floor(budget.total * SPENT_BY.search));
    const tries = await confirm(problem, search, budget, Math.floor(budget.total * SPENT_BY.confirmation));
    const answer = chooseAnswer(tries);
    if (answer) {
      best = answer.candidate;
      const feasible = answer.verdict !== 'missed';
      const figures = summarizeFreshRuns(problem, answer.fresh);
      found = { feasible, status: answer.verdict, figures, overturned: tries.indexOf(answer) };
      Object.assign(found, await compareWithOwnSettings(problem, budget, answer));
      if (feasible) {
        found.leeway = await measureLeeway(problem, search, budget, best);
        found.binds = bindingConstraint(problem, search, tries, best);
      }
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }

  best ??= search.best;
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
    runs: budget.spent * problem.own.cells.length,
    budget: runs,
    candidates: candidates.length,
    overturned: 0,
    setAside: candidates.flatMap(({ settings, setAside }) =>
      setAside ? { settings, reason: setAside } : [],
    ),
    ...found,
  };
  return { result, candidates, best };
}

/** Finds the constraint that is most broken by the nearest candidate with a better objective. */
function bindingConstraint(
  { constraints }: Problem,
  search: Search,
  tries: Confirmation[],
  winner: Candidate,
): TuneResult['binds'] {
  const isBetter = (each: Sample): boolean =>
    each.trials.length > 0 && each.loss() < winner.loss(each.trials.length);
  const distance = ({ position }: Candidate): number =>
    position.filter((index, axis) => index !== winner.position[axis]).length;
  const overturned = tries.filter(({ candidate }) => candidate !== winner).map(({ fresh }) => fresh);
  const others = search.candidates.toSorted((a, b) => distance(a) - distance(b) || b.loss() - a.loss());
  const excesses = [...overturned.reverse(), ...others]
    .find((each) => isBetter(each) && each.violation() > 0)
    ?.forecastExcesses();
  return excesses && asStated(constraints[excesses.indexOf(Math.max(...excesses))] as Constraint);
}

async function compareWithOwnSettings(
  problem: Problem,
  budget: Budget,
  { fresh }: Confirmation,
): Promise<Pick<TuneResult, 'own' | 'gain' | 'fewerJobs'>> {
  const { axes, objective, own: plan } = problem;
  const settings = Object.fromEntries(axes.map(({ path }) => [path, ownValueAt(plan, path)]));
  const own = new Sample(problem, {}, fresh.seed);
  await budget.extend([own], Math.min(fresh.trials.length, plan.scenario.runs, Math.ceil(budget.left / 2)));
  if (own.setAside || own.trials.length === 0) return { own: { settings, setAside: own.setAside } };

  const ownValue = parseAmount(settings[objective.name])?.value ?? Number.NaN;
  const before = isMetric(objective.name) ? own.objectives() : own.trials.map(() => ownValue);
  const after = fresh.objectives();
  return {
    own: { settings, figures: { ...summarizeFreshRuns(problem, own), objective: estimateMean(before) } },
    gain: estimateMean(before.map((value, trial) => (after[trial] as number) - value)),
    fewerJobs: fewerJobs(fresh, own),
  };
}
