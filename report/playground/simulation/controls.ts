// Which controls a scenario gets, and how they read.

import { stringify } from 'yaml';
import { formatValue } from '../../../engine/results/format.ts';
import { type SweptValue, sweptValue, tableValue } from '../../../engine/results/point.ts';
import type { Control } from '../../../engine/scenario/controls.ts';
import { type Setting, valueAt } from '../../../engine/scenario/paths.ts';
import type { Plan } from '../../../engine/scenario/plan.ts';
import { isBranch } from '../../../lib/input/values.ts';
import { spellDuration } from '../../../lib/time/duration.ts';
import type { Wording } from '../../wording/wording.ts';
import type { ShownControl } from '../messages.ts';
import { watchedPoint } from './watched-point.ts';

const MOST_DERIVED = 12;
const STOPS_IN_A_RANGE = 11;

/**
 * Those that the scenario lists, or else one for each key that it sweeps, tunes or varies between its arms.
 * An edited built-in keeps those of the `original` whose keys it still has.
 */
export function controlsOf(plan: Plan, original: Control[] = []): Control[] {
  const { controls, sweep, tune } = plan.scenario;
  if (controls) return controls;
  const kept = original.filter(({ set }) => [set].flat().every((path) => statedAt(plan, path).length > 0));
  const tuned = Object.entries(tune?.vary ?? {}).map(([path, values]): Choices => {
    return [path, Array.isArray(values) ? values : stopsBetween(values.min, values.max)];
  });
  const taken = new Set(kept.flatMap(({ set }) => set));
  const derived = [...Object.entries(sweep), ...tuned, ...(kept.length > 0 ? [] : variedBetweenArms(plan))]
    .filter(([path, values]) => values.length > 1 && !taken.has(path) && taken.add(path))
    .map(([path, values]) => ({ label: path.replace(/^arms\./, ''), set: path, values }));
  return [...kept, ...derived].slice(0, MOST_DERIVED);
}

type Choices = [path: string, values: SweptValue[]];

/** Each arm that sets such a key gets a control, among the values of all the arms and some around them. */
function variedBetweenArms({ resolved, source }: Plan): Choices[] {
  const arms = Object.entries(resolved.arms as Record<string, unknown>);
  return arms.flatMap(([name]) =>
    leavesOf(valueAt(source.raw, `arms.${name}`))
      .filter((key) => !/^label\b/.test(key))
      .flatMap((key): Choices[] => {
        const all = arms.map(([, arm]) => sweptValue.safeParse(valueAt(arm, key)).data);
        const values = [...new Set(all)].filter((value) => value !== undefined);
        if (new Set(all).size === 1 && arms.length > 1) return [];
        return [[`arms.${name}.${key}`, [...new Set(values.flatMap(around))]]];
      }),
  );
}

function leavesOf(branch: unknown): string[] {
  return Object.entries(branch ?? {}).flatMap(([key, inner]) =>
    isBranch(inner) ? leavesOf(inner).map((rest) => `${key}.${rest}`) : key,
  );
}

function around(value: SweptValue): SweptValue[] {
  if (typeof value === 'boolean') return [false, true];
  const size = tableValue(value);
  if (typeof size !== 'number') return [value];
  // A fraction may be a share, which cannot pass 1.
  const sizes = [0.25, 0.5, 0.75, 1, 1.5, 2, 4]
    .map((times) => size * times)
    .filter((each) => size > 1 || each <= 1);
  return spelledLike(value, Number.isInteger(size) ? sizes.map(Math.ceil) : sizes);
}

/** Evenly by ratio, where the range is above zero. */
function stopsBetween(min: SweptValue, max: SweptValue): SweptValue[] {
  const [low = 0, high = 0] = [min, max].map((end) => Number.parseFloat(String(tableValue(end))));
  const sizes = Array.from({ length: STOPS_IN_A_RANGE - 2 }, (_, index) => {
    const part = (index + 1) / (STOPS_IN_A_RANGE - 1);
    return Number((low > 0 ? low * (high / low) ** part : low + (high - low) * part).toPrecision(2));
  }).filter((size) => size > low && size < high);
  const isWhole = Number.isInteger(low) && Number.isInteger(high) && high > 1;
  return spelledLike(max, [low, ...(isWhole ? sizes.map(Math.round) : sizes), high]);
}

function spelledLike(model: SweptValue, sizes: number[]): SweptValue[] {
  const distinct = [...new Set(sizes.map((size) => Number(size.toPrecision(12))))];
  if (typeof model === 'number') return distinct;
  return distinct.map((size) => (String(model).endsWith('%') ? size / 100 : spellDuration(size)));
}

/** The swept values, or the one that the scenario has, if only by default. */
export function statedAt({ scenario, resolved }: Plan, path: string): SweptValue[] {
  const own = sweptValue.safeParse(valueAt(resolved, path)).data;
  const swept = Object.hasOwn(scenario.sweep, path) ? scenario.sweep[path] : undefined;
  // `scale` has no default, but to leave it out is to multiply by 1.
  return swept ?? (own !== undefined ? [own] : path.endsWith('.scale') ? [1] : []);
}

/** `plan` is the scenario's own, before any control has moved. Each of `stops` gets a stop, even between two others. */
export function showControl(
  words: Wording,
  plan: Plan,
  { label, set, values, names }: Control,
  stops: Setting[] = [],
): ShownControl {
  const paths = [set].flat();
  const path = paths[0] as string;
  const stated = statedAt(plan, path).map(tableValue);
  const stop = stops.findLast((each) => each.path === path);
  const asked = sweptValue.safeParse(stop?.value).data;
  const all = [...values, ...statedAt(plan, path), ...(asked === undefined ? [] : [asked])];
  const sizes = all.map(tableValue);
  const distinct = all.filter(
    (value, index) => index < values.length || sizes.indexOf(tableValue(value)) === index,
  );
  const options = distinct.map((value, index) => {
    const [size, name] = [tableValue(value), names?.[index]];
    return {
      size,
      // The page finds a setting's stop by its spelling, which in a link may be 1000ms for 1s.
      value:
        stop && asked !== undefined && size === tableValue(asked)
          ? stop.text.slice(stop.text.indexOf('=') + 1)
          : stringify(value, { lineWidth: 0, blockQuote: false }).trim(),
      label: name ? words.local(name) : words.verbatim(wordFor(value)),
      isStated: stated.includes(size),
    };
  });
  const isSlider = !names && values.every((value) => typeof tableValue(value) === 'number');
  // A word such as `unlimited` goes at the far end.
  const rank = (size: SweptValue): number => (typeof size === 'number' ? size : Number.MAX_VALUE);
  if (isSlider) options.sort((a, b) => rank(a.size) - rank(b.size));
  const watched = watchedPoint(plan.scenario)[path];
  const resting = watched === undefined ? stated[0] : tableValue(watched);
  return {
    label: words.local(label),
    kind: isSlider ? 'slider' : 'switch',
    paths,
    options: options.map(({ size: _, ...option }) => option),
    rest: options.findIndex(({ size }) => size === resting),
  };
}

export function wordFor(value: SweptValue): string {
  const size = tableValue(value);
  if (typeof size !== 'number') return String(value);
  return typeof value === 'string'
    ? formatValue(size, 'ms')
    : size.toLocaleString('en', { maximumFractionDigits: 12 });
}
