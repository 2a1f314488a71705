import { z } from 'zod';
import { parseDuration } from '../time/duration.ts';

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

/** Whether `point` has every value that `wanted`, spelled as in a scenario, names. */
export function isAt(point: Point, wanted: Point): boolean {
  return Object.entries(wanted).every(([path, value]) => point[path] === tableValue(value));
}

/** A table's value as the scenario spells it. */
export function spellValue(path: string, value: SweptValue, sweep: Sweep): string {
  return String(sweep[path]?.find((spelled) => tableValue(spelled) === value) ?? value);
}

/** `provider.tokenDelay=9ms`. */
export function describePoint(point: Point, sweep: Sweep): string {
  return Object.entries(point)
    .map(([path, value]) => `${path}=${spellValue(path, value, sweep)}`)
    .join(', ');
}

/** `"gate" at provider.tokenDelay=9ms`. */
export function nameArm(arm: string, point: Point, sweep: Sweep): string {
  return [`"${arm}"`, describePoint(point, sweep)].filter(Boolean).join(' at ');
}
