// The constraints that a search adds to the scenario's own. Each rules out a way to win that nobody wants.

import { type Load, livesOnFill, offeredLoads } from '../../engine/judge/load.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { expectedJobs } from '../../engine/scenario/classes.ts';
import type { Cell, Plan } from '../../engine/scenario/plan.ts';
import { type Constraint, classMetrics, statedConstraints } from './constraints.ts';

/** Errors that a stated bound does not see may reach this share of the jobs, which is what `compare` allows. */
const TOLERATED_ERRORS = 0.01;
const IMPLIED = { unit: 'share', over: 'mean', side: 'max', implied: true } as const;
/** A bound on any of these says how much degraded work is acceptable. */
const COUNTS_DEGRADED = ['degraded max', 'goodput min', 'completed min'];
const OBJECTIVES_THAT_COUNT_DEGRADED = ['degraded', 'goodput', 'completed'];

/** What a search may change, and the path or metric that it optimises. */
export interface Freedom {
  paths: string[];
  objective: string;
}

type Place = Pick<Constraint, 'point' | 'cell'>;
type ErrorsAllowed = (bound: number, jobs: number) => number;

/** Each of these bounds limits errors. Its function gives the share of a run's jobs that may fail within it. */
const ERRORS_ALLOWED: Partial<Record<string, ErrorsAllowed>> = {
  'error_rate max': (bound) => bound,
  'goodput min': (bound) => 1 - bound,
  'failed max': (bound, jobs) => bound / jobs,
  'completed min': (bound, jobs) => Math.max(0, 1 - bound / jobs),
};

/** The plan must hold one arm alone, so that it has one cell for each sweep point. */
export function buildConstraints(plan: Plan, freedom: Freedom): Constraint[] {
  const all = statedConstraints(plan);
  return plan.cells.flatMap((cell, index) => {
    const place = { point: cell.point, cell: index };
    const stated = all.filter((each) => each.cell === index);
    return [
      ...stated,
      ...hiddenErrors(stated),
      ...warmupErrors(stated, place, cell),
      ...degradedWork(stated, place, cell, freedom),
      sustainedLoad(stated, place, freedom),
    ];
  });
}

/** Says whether every class of work, at every sweep point, is under some bound on errors. */
export function boundsErrors({ cells }: Plan, constraints: Constraint[]): boolean {
  return cells.every(({ classes }, index) => {
    const bounds = constraints.filter((each) => each.cell === index && ERRORS_ALLOWED[kindOf(each)]);
    return classes.every(({ name }) => bounds.some((bound) => covers(bound, name)));
  });
}

export function limitsErrors(constraint: Constraint): boolean {
  return kindOf(constraint) in ERRORS_ALLOWED;
}

function kindOf({ metric, side }: Constraint): string {
  return `${metric} ${side}`;
}

/** With no `name`, it asks about all work together. */
function covers(constraint: Constraint, name: string | undefined): boolean {
  return (constraint.class ?? name) === name;
}

/** Gives the share of these jobs that the tightest of the bounds lets fail, if any of them limits errors. */
function allowedErrors(bounds: Constraint[], jobs: number): number | undefined {
  const shares = bounds.flatMap((each) => ERRORS_ALLOWED[kindOf(each)]?.(each.bound, jobs) ?? []);
  return shares.length > 0 ? Math.min(...shares) : undefined;
}

/**
 * A bound on a median does not see the runs that collapse, and one on `failed` does not see pending or lost
 * jobs. So each such bound gets a second one, on the mean share of errors beyond what it allows.
 */
function hiddenErrors(stated: Constraint[]): Constraint[] {
  const isTight = ({ metric, over }: Constraint): boolean =>
    over !== 'median' && (metric === 'error_rate' || metric === 'goodput');
  const bounds = stated.filter((each) => ERRORS_ALLOWED[kindOf(each)]);
  return bounds
    .filter((loose) => !bounds.some((other) => other.class === loose.class && isTight(other)))
    .map((loose) => ({
      ...loose,
      ...IMPLIED,
      metric: 'excess_errors',
      bound: TOLERATED_ERRORS,
      read(result) {
        const { error_rate: errors, jobs = 0 } = classMetrics(result, loose.class);
        return errors === undefined ? undefined : Math.max(0, errors - (allowedErrors([loose], jobs) ?? 0));
      },
    }));
}

/** No stated bound sees the warm-up, so its jobs are held to the same share of errors as the rest, and a point. */
function warmupErrors(stated: Constraint[], place: Place, cell: Cell): Constraint[] {
  if (!cell.warmup) return [];
  return cell.classes.flatMap((workClass): Constraint | never[] => {
    const name = workClass.name || undefined;
    const bounds = stated.filter((each) => covers(each, name));
    const allowed = allowedErrors(bounds, expectedJobs(workClass));
    if (allowed === undefined || bounds.some(({ metric }) => metric === 'warmup_errors')) return [];
    function read(result: RunResult): number | undefined {
      const { warmup_errors: errors = 0, warmup_jobs: jobs } = classMetrics(result, name);
      return jobs ? errors / jobs : undefined;
    }
    const bound = allowed + TOLERATED_ERRORS;
    return { ...IMPLIED, ...place, metric: 'warmup_error_rate', class: name, bound, read };
  });
}

/**
 * A degraded job is cheap and is no error. So unless an expectation says how many are acceptable, they may be
 * as common as errors, up to a point. Answers that are cut by a `maxTokens` that is not varied are not the
 * search's doing, and do not count.
 */
function degradedWork(stated: Constraint[], place: Place, cell: Cell, freedom: Freedom): Constraint[] {
  if (OBJECTIVES_THAT_COUNT_DEGRADED.includes(freedom.objective)) return [];
  return cell.classes.flatMap((workClass): Constraint | never[] => {
    const name = workClass.name || undefined;
    const bounds = stated.filter((each) => covers(each, name));
    if (bounds.some((each) => COUNTS_DEGRADED.includes(kindOf(each)))) return [];
    const countsCuts =
      freedom.paths.some((path) => path.endsWith('.maxTokens')) &&
      !bounds.some((each) => kindOf(each) === 'truncated max');
    function read(result: RunResult): number | undefined {
      const { jobs, degraded = 0, truncated = 0 } = classMetrics(result, name);
      return jobs ? (degraded - (countsCuts ? 0 : truncated)) / jobs : undefined;
    }
    const bound = Math.min(TOLERATED_ERRORS, allowedErrors(bounds, expectedJobs(workClass)) ?? 1);
    return { ...IMPLIED, ...place, metric: 'degraded_share', class: name, bound, read };
  });
}

/**
 * A rate limit starts with a full allowance, and a line for slots starts empty, so a short run can take more
 * than the provider would go on giving. The load therefore has to fit on average, however well the runs went.
 */
function sustainedLoad(stated: Constraint[], place: Place, freedom: Freedom): Constraint {
  const bounds = stated.filter((each) => each.class === undefined);
  const ofArrivals = new WeakMap<Cell, Load[]>();
  const shares = new WeakMap<RunResult, number | undefined>();

  function heaviestShare(result: RunResult, cell: Cell): number | undefined {
    const { jobs, billed = 0 } = result.metrics;
    if (!jobs) return undefined;
    const measured = (name: string) => classMetrics(result, name || undefined);
    const arriving = ofArrivals.get(cell) ?? offeredLoads(cell);
    ofArrivals.set(cell, arriving);
    const withUsers = cell.classes.some(({ users }) => users) ? offeredLoads(cell, measured) : [];
    const mustSucceed = 1 - (allowedErrors(bounds, jobs) ?? 0);
    const calls = cell.classes.reduce(
      (sum, { name, steps }) => sum + (measured(name).jobs ?? 0) * steps.length,
      0,
    );
    // A Poisson rate is taken to last for ever, but a trace that fits in one allowance may be a single burst.
    const statesRate = cell.classes.some(({ poisson }) => poisson);

    const all = [...arriving, ...withUsers].flatMap((load) => {
      const share = load.offered / load.allowed;
      const isSlots = load.limit === 'concurrency';
      const isQuota = !isSlots && load.limit !== 'throughput';
      // A quota that is being sized takes the whole load, with the hedges and retries that it also pays for.
      if (isSized(load, freedom)) return share * (isQuota ? Math.max(1, billed / calls) : mustSucceed);
      // A limit that is given may be exceeded on purpose, so only the work that must succeed has to fit. Users
      // fit by waiting, which the runs show unless the fill hides it.
      const isHidden = withUsers.includes(load) ? livesOnFill(load, cell) : load.overflows || statesRate;
      return !isSlots && isHidden && share > 1 ? share * mustSucceed : [];
    });
    return all.length > 0 ? Math.max(...all) : undefined;
  }

  function read(result: RunResult, cell: Cell): number | undefined {
    if (!shares.has(result)) shares.set(result, heaviestShare(result, cell));
    return shares.get(result);
  }
  return { metric: 'sustained_load', ...IMPLIED, bound: 1, ...place, read };
}

/** Says whether the search chooses this limit, or the traffic that it must take. */
function isSized({ of, limit }: Load, { paths, objective }: Freedom): boolean {
  if (of === 'limiter') return objective.endsWith(`.limiter.${limit}`);
  const key = limit === 'concurrency' || limit === 'throughput' ? '.concurrency' : `.limits.${limit}`;
  return paths.some(
    (path) => path.startsWith('workload.') || (path.startsWith('provider') && path.endsWith(key)),
  );
}
