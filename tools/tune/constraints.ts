// A candidate must keep the scenario's expectations, and two implied constraints that rule out cheating.

import { exceededLimits } from '../../engine/judge/load.ts';
import { METRICS, type Metric, type Metrics, type Unit } from '../../engine/results/metrics.ts';
import { isAt, type Point } from '../../engine/results/point.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { boundValue, type Expectation, type Statistic } from '../../engine/scenario/expectation.ts';
import type { Cell, Plan } from '../../engine/scenario/plan.ts';

/** Errors that a stated bound does not see may reach this share of the jobs, which is what `compare` allows. */
const TOLERATED_ERRORS = 0.01;
const IMPLIED = { unit: 'share', over: 'mean', side: 'max', implied: true } as const;

/** A constraint is one side, min or max, of one expectation at one sweep point. */
export interface Constraint {
  metric: Metric | 'excess_errors' | 'sustained_load';
  unit: Unit;
  over: Statistic;
  side: 'min' | 'max';
  bound: number;
  class?: string;
  point: Point;
  /** This indexes a candidate's cells, of which there is one for each sweep point. */
  cell: number;
  /** An implied constraint is one that the search adds, and that the scenario does not state. */
  implied: boolean;
  /** Reads the bounded value from a run. It is undefined if the run has nothing to judge. */
  read(result: RunResult, cell: Cell): number | undefined;
}

type ErrorsAllowed = (bound: number, jobs: number) => number;

/** Each of these bounds limits errors. Its function gives the share of a run's jobs that may fail within it. */
const ERRORS_ALLOWED: Partial<Record<`${Constraint['metric']} ${Constraint['side']}`, ErrorsAllowed>> = {
  'error_rate max': (bound) => bound,
  'goodput min': (bound) => 1 - bound,
  'failed max': (bound, jobs) => bound / jobs,
  'completed min': (bound, jobs) => Math.max(0, 1 - bound / jobs),
};

/** The plan must hold the tuned arm alone, so that it has one cell for each sweep point. */
export function buildConstraints({ cells, scenario }: Plan): Constraint[] {
  return cells.flatMap((cell, index) => {
    const place = { point: cell.point, cell: index };
    const stated = scenario.expect
      .filter(({ at = {} }) => isAt(cell.point, at))
      .flatMap((expectation) => statedConstraints(expectation, place));
    return [...stated, ...hiddenErrorConstraints(stated), sustainedLoadConstraint(stated, place)];
  });
}

type Place = Pick<Constraint, 'point' | 'cell'>;

function statedConstraints(expectation: Expectation, place: Place): Constraint[] {
  const { metric, over = 'median', class: name } = expectation;
  const { unit } = METRICS[metric];
  return (['min', 'max'] as const).flatMap((side) => {
    const written = expectation[side];
    if (written === undefined) return [];
    // A run that lacks the metric breaks the bound, or failing every job would pass. A run with no jobs is
    // left out.
    const lacking = side === 'max' ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY;
    const read = (result: RunResult): number | undefined => {
      const metrics = classMetrics(result, name);
      return metrics[metric] ?? (metrics.jobs ? lacking : undefined);
    };
    const bound = boundValue(written, unit);
    return { metric, unit, over, side, bound, class: name, ...place, implied: false, read };
  });
}

function classMetrics({ metrics, classes }: RunResult, name: string | undefined): Metrics {
  return name === undefined ? metrics : (classes?.[name] ?? {});
}

function errorsAllowedBy({ metric, side }: Constraint): ErrorsAllowed | undefined {
  return ERRORS_ALLOWED[`${metric} ${side}`];
}

/** Says whether every class of work, at every sweep point, is under some bound on errors. */
export function boundsErrors({ cells }: Plan, constraints: Constraint[]): boolean {
  return cells.every(({ classes }, index) => {
    const bounds = constraints.filter((each) => each.cell === index && errorsAllowedBy(each));
    return classes.every(({ name }) => bounds.some((bound) => (bound.class ?? name) === name));
  });
}

/**
 * A bound on a median does not see the runs that collapse, and one on `failed` does not see pending or lost
 * jobs. So each such bound gets a second one, on the mean share of errors beyond what it allows.
 */
function hiddenErrorConstraints(stated: Constraint[]): Constraint[] {
  const isTight = ({ metric, over }: Constraint): boolean =>
    over !== 'median' && (metric === 'error_rate' || metric === 'goodput');
  const bounds = stated.filter(errorsAllowedBy);
  return bounds
    .filter((loose) => !bounds.some((other) => other.class === loose.class && isTight(other)))
    .map((loose) => ({
      ...loose,
      ...IMPLIED,
      metric: 'excess_errors',
      bound: TOLERATED_ERRORS,
      read(result) {
        const { error_rate: errors, jobs = 0 } = classMetrics(result, loose.class);
        const allowed = errorsAllowedBy(loose)?.(loose.bound, jobs) as number;
        return errors === undefined ? undefined : Math.max(0, errors - allowed);
      },
    }));
}

/**
 * A rate limit starts with a full allowance, so a short run can take more than the limit would go on giving.
 * The work that must succeed therefore has to fit within the limit on average, however well the runs went.
 */
function sustainedLoadConstraint(stated: Constraint[], place: Place): Constraint {
  const bounds = stated.filter((each) => each.class === undefined && errorsAllowedBy(each));
  const loads = new WeakMap<Cell, number>();
  function read({ metrics: { jobs = 0 } }: RunResult, cell: Cell): number | undefined {
    const load = loads.get(cell) ?? heaviestLoad(cell);
    loads.set(cell, load);
    const allowed = bounds.map((each) => errorsAllowedBy(each)?.(each.bound, jobs) as number);
    return load > 0 && jobs > 0 ? load * (1 - (allowed.length > 0 ? Math.min(...allowed) : 0)) : undefined;
  }
  return { metric: 'sustained_load', ...IMPLIED, bound: 1, ...place, read };
}

/** Gives the highest ratio of offered load to a rate limit, or 0 if no rate limit is exceeded. */
function heaviestLoad(cell: Cell): number {
  // A Poisson rate is taken to last for ever, but a trace that fits in one allowance may be a single burst.
  const statesRate = cell.classes.some(({ poisson }) => poisson);
  const excesses = exceededLimits(cell).filter(
    ({ limit, overflows }) => (overflows || statesRate) && limit !== 'concurrency',
  );
  return Math.max(0, ...excesses.map(({ offered, allowed }) => offered / allowed));
}

/**
 * Gives how far a value lies outside its bound, or a negative number inside it. It is a share of the room
 * that the bound allows, so that constraints in different units can be compared.
 */
export function relativeExcess({ side, bound, unit }: Constraint, value: number): number {
  const room = side === 'min' && unit === 'share' ? 1 - bound : Math.abs(bound);
  const beyond = side === 'max' ? value - bound : bound - value;
  if (room > 0) return beyond / room;
  // A bound such as "no failure" allows no room, so a value that keeps it has an excess of exactly 0.
  return Math.max(0, beyond);
}
