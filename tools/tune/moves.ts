// Proposes the positions that a search tries next.

import { valueAt } from '../../engine/scenario/paths.ts';
import { type Random, Streams } from '../../lib/time/random.ts';
import { type Axis, indexNear } from './axis.ts';
import type { Problem } from './problem.ts';

/** A position holds one index into the values of each axis. */
export type Position = number[];

export class Moves {
  /** This is the position of the file's own settings. It has a gap where a setting is not on its axis. */
  readonly own: (number | undefined)[];
  private readonly random: Random;

  constructor(private readonly problem: Problem) {
    this.random = Streams.fromSeed(problem.own.scenario.seed).for('tune').random();
    this.own = problem.axes.map((axis) => indexNear(axis, valueAt(problem.own.resolved, axis.path)));
  }

  /** Gives the starting positions: the file's own, every axis at its last value, and a Latin hypercube of `most` at most. */
  spread(most: number): Position[] {
    const { axes } = this.problem;
    const size = Math.min(Math.ceil(most), 3 + 2 * axes.length);
    const columns = axes.map(({ values }) =>
      Array.from({ length: size }, (_, stratum) => ({
        index: Math.floor(((stratum + this.random()) / size) * values.length),
        order: this.random(),
      })).sort((a, b) => a.order - b.order),
    );
    return [
      axes.map(({ values }, axis) => this.own[axis] ?? Math.floor(values.length / 2)),
      axes.map(({ values }) => values.length - 1),
      ...Array.from({ length: size }, (_, row) => columns.map((column) => column[row]?.index as number)),
    ];
  }

  /** Gives a step each way along an ordered axis, or two random choices on an unordered one. */
  neighbours(from: Position, axis: number, step: number): Position[] {
    const { values, isOrdered } = this.problem.axes[axis] as Axis;
    const here = from[axis] as number;
    const indices = isOrdered
      ? [here - step, here + step]
      : [this.randomIndex(values), this.randomIndex(values)];
    return indices.map((index) => from.with(axis, clampIndex(index, values)));
  }

  /** Moves most axes at once, each by a random distance from one step to the share `reach` of its length. */
  leap(from: Position, reach: number): Position {
    return from.map((here, axis) => {
      const { values, isOrdered } = this.problem.axes[axis] as Axis;
      if (!isOrdered) return this.random() < 0.5 ? here : this.randomIndex(values);
      const distance = Math.round(Math.max(2, values.length * reach) ** this.random());
      const direction = Math.floor(3 * this.random()) - 1;
      return clampIndex(here + direction * distance, values);
    });
  }

  /** Puts one random setting back to the file's own, so that a change that gains nothing is undone. */
  simpler(from: Position): Position[] {
    const axis = this.randomIndex(this.own);
    const own = this.own[axis];
    return own === undefined ? [] : [from.with(axis, own)];
  }

  private randomIndex({ length }: unknown[]): number {
    return Math.floor(this.random() * length);
  }
}

function clampIndex(index: number, { length }: unknown[]): number {
  return Math.min(length - 1, Math.max(0, index));
}
