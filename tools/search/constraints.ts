// The bounds that a set of runs must keep, in the form in which a search reads them.

import { failsUnmeasured, isUnmeasured, needsMeasuredJobs } from '../../engine/judge/measure.ts';
import { METRICS, type Metric, type Metrics, type Unit } from '../../engine/results/metrics.ts';
import { isAt, type Point } from '../../engine/results/point.ts';
import type { RunResult } from '../../engine/run/run.ts';
import {
  boundValue,
  type Expectation,
  judgedStatistic,
  type Statistic,
} from '../../engine/scenario/expectation.ts';
import type { Cell, Plan } from '../../engine/scenario/plan.ts';

export type ImpliedMetric = 'excess_errors' | 'warmup_error_rate' | 'degraded_share' | 'sustained_load';

/** A constraint is one side, min or max, of one expectation at one sweep point. */
export interface Constraint {
  metric: Metric | ImpliedMetric;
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

/** The plan must hold one arm alone, so that it has one cell for each sweep point. */
export function statedConstraints({ cells, scenario }: Plan): Constraint[] {
  return cells.flatMap(({ point }, cell) =>
    scenario.expect
      .filter(({ at = {} }) => isAt(point, at))
      .flatMap((expectation) => sidesOf(expectation, { point, cell })),
  );
}

type Place = Pick<Constraint, 'point' | 'cell'>;

function sidesOf(expectation: Expectation, place: Place): Constraint[] {
  const { metric, class: name } = expectation;
  const over = judgedStatistic(expectation);
  const { unit } = METRICS[metric];
  return (['min', 'max'] as const).flatMap((side) => {
    const written = expectation[side];
    if (written === undefined) return [];
    // A run that lacks the metric breaks the bound, or failing every job would pass. A run with no jobs is
    // left out.
    const read = (result: RunResult): number | undefined => {
      const metrics = classMetrics(result, name);
      return metrics[metric] ?? (metrics.jobs ? lackingValue(side) : undefined);
    };
    const bound = boundValue(written, unit);
    return { metric, unit, over, side, bound, class: name, ...place, implied: false, read };
  });
}

export function classMetrics({ metrics, classes }: RunResult, name: string | undefined): Metrics {
  return name === undefined ? metrics : (classes?.[name] ?? {});
}

/** Says whether these runs of its cell leave out work that a stated constraint covers, so that it is not met. */
export function isBlind({ implied, metric, class: name }: Constraint, results: RunResult[]): boolean {
  if (implied || !needsMeasuredJobs(metric as Metric)) return false;
  const rowsOf = (each: string | undefined): Metrics[] => results.map((result) => classMetrics(result, each));
  const covered = name === undefined ? Object.keys(results[0]?.classes ?? {}) : [];
  return isUnmeasured(rowsOf(name)) || covered.some((each) => failsUnmeasured(rowsOf(each)));
}

/** A run that lacks the metric gets this value, which breaks the bound. */
export function lackingValue(side: Constraint['side']): number {
  return side === 'max' ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY;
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

export type StatedConstraint = Omit<Constraint, 'read' | 'cell'>;

export function asStated({ read: _read, cell: _cell, ...stated }: Constraint): StatedConstraint {
  return stated;
}
