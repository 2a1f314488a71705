import * as z from 'zod';
import { parseDuration } from '../../lib/time/duration.ts';

export const sweptValue = z.union([z.number(), z.string(), z.boolean()]);
export const sweepPoint = z.record(z.string(), sweptValue);

export type SweptValue = z.output<typeof sweptValue>;
/** One value for each swept path, as the tables hold it. */
export type Point = Record<string, SweptValue>;
export type Sweep = Record<string, SweptValue[]>;

/** A duration becomes milliseconds. */
export function tableValue(value: SweptValue): SweptValue {
  return typeof value === 'string' ? (parseDuration(value) ?? value) : value;
}

export function countPoints(sweep: Sweep): number {
  return Object.values(sweep).reduce((product, values) => product * values.length, 1);
}

/** Each point once, in the order of its first row. */
export function pointsOf(rows: readonly { point: Point }[]): Point[] {
  return [...new Map(rows.map(({ point }) => [JSON.stringify(point), point])).values()];
}

/** For two points of one sweep. */
export function isSamePoint(one: Point, other: Point): boolean {
  return one === other || Object.keys(one).every((path) => one[path] === other[path]);
}

/** Whether `point` has every value that `wanted`, spelled as in a scenario, names. */
export function isAt(point: Point, wanted: Point): boolean {
  return Object.entries(wanted).every(([path, value]) => point[path] === tableValue(value));
}

/** For each list of swept values, their spellings by table value, so that naming every point is not quadratic. */
const spellings = new WeakMap<SweptValue[], Map<SweptValue, SweptValue>>();

/** A table's value as the scenario spells it. */
export function spellValue(path: string, value: SweptValue, sweep: Sweep): string {
  const values = sweep[path] ?? [];
  const known = spellings.get(values) ?? new Map(values.map((spelled) => [tableValue(spelled), spelled]));
  spellings.set(values, known);
  return String(known.get(value) ?? value);
}

/** A row as users get it, which has each swept path as a key of its own, with the text of its CSV cell. */
export function withSweptColumns<R extends { point: Point }>(row: R): R {
  const cells = Object.entries(row.point).map(([path, value]) => [path, String(value)]);
  return { ...row, ...Object.fromEntries(cells) };
}

/** `provider.tokenDelay=9ms`. */
export function describePoint(point: Point, sweep: Sweep): string {
  return Object.entries(point)
    .map(([path, value]) => `${path}=${spellValue(path, value, sweep)}`)
    .join(', ');
}
