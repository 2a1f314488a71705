// The values that one varied path may take.

import type { SweptValue } from '../../engine/results/point.ts';
import type { ChoicesOrRange } from '../../engine/scenario/tune.ts';
import { InputError } from '../../lib/input/errors.ts';
import { parseDuration, spellDuration } from '../../lib/time/duration.ts';

/** A range that starts at 0 has no scale of its own, so its first step is this share of its end. */
const FIRST_STEP = 0.001;

export interface Axis {
  path: string;
  /** The values ascend if they are all amounts of one unit, and the axis is then ordered. */
  values: SweptValue[];
  isOrdered: boolean;
  isRange: boolean;
}

export interface Amount {
  value: number;
  unit: 'ms' | '%' | '';
}

export function parseAmount(written: unknown): Amount | undefined {
  if (typeof written === 'number') return { value: written, unit: '' };
  if (typeof written !== 'string') return undefined;
  const percent = /^(\d*\.?\d+) ?%$/.exec(written)?.[1];
  if (percent) return { value: Number(percent), unit: '%' };
  const ms = parseDuration(written);
  return ms === undefined ? undefined : { value: ms, unit: 'ms' };
}

export function spellAmount({ value, unit }: Amount): SweptValue {
  if (unit !== 'ms') return unit === '%' ? `${value}%` : value;
  return value > 1000 && value % 1000 !== 0 && value % 10 === 0 ? `${value / 1000}s` : spellDuration(value);
}

export interface Key {
  path: string;
  /** A range that holds the file's own value includes it exactly, so that the search can keep it. */
  own: unknown;
  isWhole: boolean;
}

/** `where` names the place in the scenario, for an error's message. */
export function buildAxis({ path, own, isWhole }: Key, written: ChoicesOrRange, where: string): Axis {
  if (Array.isArray(written)) return choicesAxis(path, [...new Set(written)]);
  const [min, max] = [parseAmount(written.min), parseAmount(written.max)];
  if (!min || !max || min.unit !== max.unit || min.value < 0) {
    throw new InputError(
      `${where}: min and max must be two numbers from 0 up, two durations or two percentages. List any other values, as in [a, b].`,
    );
  }
  const steps = [...geometricSteps(min.value, max.value), parseAmount(own)?.value ?? min.value]
    .sort((a, b) => a - b)
    .map((value) => (isWhole ? Math.round(value) : value));
  const inside = [...new Set(steps)].filter((value) => value >= min.value && value <= max.value);
  if (inside.length === 0) {
    const cause = min.value > max.value ? 'min is above max' : 'the key takes whole numbers';
    throw new InputError(`${where}: the range from ${written.min} to ${written.max} is empty, as ${cause}`);
  }
  const values = inside.map((value) => spellAmount({ value, unit: min.unit }));
  return { path, values, isOrdered: true, isRange: true };
}

function choicesAxis(path: string, values: SweptValue[]): Axis {
  const units = new Set(values.map((value) => parseAmount(value)?.unit));
  const isOrdered = units.size === 1 && !units.has(undefined);
  const size = (value: SweptValue): number => parseAmount(value)?.value ?? 0;
  if (isOrdered) values.sort((a, b) => size(a) - size(b));
  return { path, values, isOrdered, isRange: false };
}

/** The values are round and at most 1% apart, since 1 s differs from 2 s as much as 10 s does from 20 s. */
function geometricSteps(min: number, max: number): number[] {
  const values = [min, max];
  for (let value = min || max * FIRST_STEP; value < max; ) {
    const hundredth = 10 ** (Math.floor(Math.log10(value)) - 2);
    const step = hundredth * ([5, 2].find((factor) => value >= 100 * factor * hundredth) ?? 1);
    value = Number(((Math.round(value / step) + 1) * step).toPrecision(3));
    values.push(value);
  }
  return values;
}

/** Finds a value on an axis. An amount that is not on it gets the index of the nearest one. */
export function indexNear({ values, isOrdered }: Axis, value: unknown): number | undefined {
  const wanted = parseAmount(value);
  if (!isOrdered || !wanted || wanted.unit !== parseAmount(values[0])?.unit) {
    return values.includes(value as SweptValue) ? values.indexOf(value as SweptValue) : undefined;
  }
  const gaps = values.map((each) => Math.abs((parseAmount(each) as Amount).value - wanted.value));
  return gaps.indexOf(Math.min(...gaps));
}
