// The levels of one trouble that a search may try. They are round numbers, about 1.5% apart.

import type { Cell } from '../../engine/scenario/plan.ts';
import type { TroubleName } from '../../engine/scenario/survive.ts';
import { calmLevel, TROUBLES } from '../search/troubles.ts';
import type { Target } from './target.ts';

const LEAST = { share: 0.0001, ratio: 1.01, ms: 10 };

export interface Ladder {
  /** They ascend, and the first is no trouble at all. */
  levels: number[];
  /** These index the few levels that are tried first. */
  rungs: number[];
}

/** A `required` level is a rung, even beyond the usual top. */
export function buildLadder({ own }: Target, trouble: TroubleName, required?: number): Ladder {
  const { unit, rungs, obstacle } = TROUBLES[trouble];
  const cell = own.cells.find((each) => !obstacle(each)) as Cell;
  const coarse = [...rungs(cell).map(roundLevel), ...(required ? [required] : [])];
  const fine = [calmLevel(trouble), ...coarse];
  for (let level = LEAST[unit]; level < Math.max(...coarse); level = roundLevel(level * 1.016))
    fine.push(level);
  const levels = [...new Set(fine)].sort((a, b) => a - b);
  return { levels, rungs: [...levels.keys()].filter((index) => coarse.includes(levels[index] as number)) };
}

/** Rounds to two or three digits, in steps of 1% to 2.5%. */
export function roundLevel(level: number): number {
  const power = 10 ** Math.floor(Math.log10(level));
  const digits = level / power;
  const step = digits < 2.5 ? 0.02 : digits < 6 ? 0.05 : 0.1;
  return Number((Math.round(digits / step) * step * power).toPrecision(3));
}
