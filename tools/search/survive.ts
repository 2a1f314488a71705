// A scenario's `survive` becomes further cells of each candidate, so that the search meets it as it does a sweep.

import type { Point } from '../../engine/results/point.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import type { TroubleLevels } from '../../engine/scenario/survive.ts';

const PREFIX = 'survive.';

/** Separates a cell's sweep point from the trouble that it is under. */
export function splitPoint(point: Point): { swept: Point; trouble: TroubleLevels } {
  const entries = Object.entries(point);
  const trouble = entries.filter(([path]) => path.startsWith(PREFIX));
  return {
    swept: Object.fromEntries(entries.filter((entry) => !trouble.includes(entry))),
    trouble: Object.fromEntries(trouble.map(([path, level]) => [path.slice(PREFIX.length), level])),
  };
}

/** Troubled cells only constrain. The objective and the warnings come from the others, which are first. */
export function countCalm(cells: Plan['cells']): number {
  return cells.filter(({ point }) => !Object.keys(point).some((path) => path.startsWith(PREFIX))).length;
}

export function troublePoint(point: Point, trouble: string, level: number): Point {
  return { ...point, [PREFIX + trouble]: level };
}
