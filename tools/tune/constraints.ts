// What a candidate must keep to: the scenario's expectations, and two that stop it from winning by a trick.

import { exceededLimits } from '../../engine/judge/load.ts';
import { METRICS, type Metric, type Metrics, type Unit } from '../../engine/results/metrics.ts';
import { isAt, type Point } from '../../engine/results/point.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { boundValue, type Expectation, type Statistic } from '../../engine/scenario/expectation.ts';
import type { Cell, Plan } from '../../engine/scenario/plan.ts';

/** The share of jobs by which a bound on some errors may be evaded through others, as the guard allows. */
const TOLERATED_ERRORS = 0.01;

/** One side of one bound, at one sweep point. */
export interface Constraint {
  metric: Metric | 'excess_errors' | 'sustained_load';
  unit: Unit;
  over: Statistic;
  side: 'min' | 'max';
  bound: number;
  class?: string;
  point: Point;
  /** Which of a candidate's cells it is about. */
  cell: number;
  /** True if the scenario does not state it. */
  implied: boolean;
  /** Undefined if the run says nothing of it. */
  read(result: RunResult, cell: Cell): number | undefined;
}

/** The share of a run's jobs that may fail within a bound on each of these metrics. */
const ERRORS_ALLOWED: Partial<
  Record<`${Metric} ${Constraint['side']}`, (bound: number, jobs: number) => number>
> = {
  'error_rate max': (bound) => bound,
  'goodput min': (bound) => 1 - bound,
  'failed max': (bound, jobs) => bound / jobs,
  'completed min': (bound, jobs) => Math.max(0, 1 - bound / jobs),
};

/** `plan` has the tuned arm alone, so a cell for each sweep point. */
export function buildConstraints({ cells, scenario }: Plan): Constraint[] {
  return cells.flatMap((cell, index) => {
    const place = { point: cell.point, cell: index };
    const stated = scenario.expect
      .filter(({ at = {} }) => isAt(cell.point, at))
      .flatMap((expectation) => sidesOf(expectation, place));
    return [...stated, ...noGivingUp(stated), noInitialFill(stated, place)];
  });
}

type Place = Pick<Constraint, 'point' | 'cell'>;

function sidesOf(expectation: Expectation, place: Place): Constraint[] {
  const { metric, over = 'median', class: name } = expectation;
  const { unit } = METRICS[metric];
  return (['min', 'max'] as const).flatMap((side) => {
    const written = expectation[side];
    if (written === undefined) return [];
    // Nothing passes for want of a figure, unless no job arrived.
    const lacking = side === 'max' ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY;
    const read = (result: RunResult): number | undefined => {
      const metrics = metricsOf(result, name);
      return metrics[metric] ?? (metrics.jobs ? lacking : undefined);
    };
    return {
      metric,
      unit,
      over,
      side,
      bound: boundValue(written, unit),
      class: name,
      ...place,
      implied: false,
      read,
    };
  });
}

function metricsOf({ metrics, classes }: RunResult, name: string | undefined): Metrics {
  return name === undefined ? metrics : (classes?.[name] ?? {});
}

function errorsAllowedBy({
  metric,
  side,
}: Constraint): ((bound: number, jobs: number) => number) | undefined {
  return ERRORS_ALLOWED[`${metric as Metric} ${side}`];
}

/** Whether all the work of every cell has a bound on its errors. */
export function boundsErrors({ cells }: Plan, constraints: Constraint[]): boolean {
  return cells.every(({ classes }, index) => {
    const bounds = constraints.filter((each) => each.cell === index && errorsAllowedBy(each));
    return classes.every(({ name }) => bounds.some((bound) => (bound.class ?? name) === name));
  });
}

/** A median hides the runs that collapse, and `failed` the jobs that are left pending or lost. */
function noGivingUp(stated: Constraint[]): Constraint[] {
  const isTight = ({ metric, over }: Constraint): boolean =>
    over !== 'median' && (metric === 'error_rate' || metric === 'goodput');
  const bounds = stated.filter(errorsAllowedBy);
  return bounds
    .filter((loose) => !bounds.some((other) => other.class === loose.class && isTight(other)))
    .map((loose) => ({
      ...loose,
      metric: 'excess_errors',
      unit: 'share',
      over: 'mean',
      side: 'max',
      bound: TOLERATED_ERRORS,
      implied: true,
      read(result) {
        const { error_rate: errors, jobs = 0 } = metricsOf(result, loose.class);
        const allowed = errorsAllowedBy(loose)?.(loose.bound, jobs) as number;
        return errors === undefined ? undefined : Math.max(0, errors - allowed);
      },
    }));
}

/**
 * A limit starts full, so a short run can take more than the limit would go on giving. The work that must
 * succeed has to fit within it on average, whatever the runs say.
 */
function noInitialFill(stated: Constraint[], place: Place): Constraint {
  const bounds = stated.filter((each) => each.class === undefined && errorsAllowedBy(each));
  const loads = new WeakMap<Cell, number>();
  function read({ metrics: { jobs = 0 } }: RunResult, cell: Cell): number | undefined {
    const load = loads.get(cell) ?? heaviestLoad(cell);
    loads.set(cell, load);
    const allowed = bounds.map((each) => errorsAllowedBy(each)?.(each.bound, jobs) as number);
    return load > 0 && jobs > 0 ? load * (1 - (allowed.length > 0 ? Math.min(...allowed) : 0)) : undefined;
  }
  return {
    metric: 'sustained_load',
    unit: 'share',
    over: 'mean',
    side: 'max',
    bound: 1,
    ...place,
    implied: true,
    read,
  };
}

/** As a share of its limit, or 0 if no limit that starts full is exceeded. */
function heaviestLoad(cell: Cell): number {
  // A stated rate is meant to last. A trace so short that a limit takes it whole may be a single burst.
  const statesRate = cell.classes.some(({ poisson }) => poisson);
  const excesses = exceededLimits(cell).filter(
    ({ limit, overflows }) => (overflows || statesRate) && limit !== 'concurrency',
  );
  return Math.max(0, ...excesses.map(({ offered, allowed }) => offered / allowed));
}

/** How far a value lies outside the bound, as a share of the room that the bound gives; negative inside it. */
export function relativeExcess({ side, bound, unit }: Constraint, value: number): number {
  const room = side === 'min' && unit === 'share' ? 1 - bound : Math.abs(bound);
  const beyond = side === 'max' ? value - bound : bound - value;
  if (room > 0) return beyond / room;
  // A bound such as "no failure" gives no room, and to keep it is the best that can be done.
  return Math.max(0, beyond);
}
