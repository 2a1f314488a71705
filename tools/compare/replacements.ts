// An experiment, arm, class or sweep value that only the new folder has may stand in for one that only the base has.
// Such a pair is still held to its error rate, or a new name would let any change pass.

import { changesBetween } from '../../engine/results/differences.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import { type Point, type SweptValue, tableValue } from '../../engine/results/point.ts';
import { valueAt } from '../../engine/scenario/paths.ts';
import type { Sides, Subject } from './judge.ts';

type Scenario = ExperimentRecord['scenario'];
/** Gives, for each thing of the new side, the base's thing that is the same or that it replaces. */
type Pairing<T> = Map<T, T>;

/** The function that it returns gives nothing for a subject that was added, and so replaces none. */
export function predecessorFinder(scenarios: Sides<Scenario>): (subject: Subject) => Subject | undefined {
  const arms = pairNames(scenarios.base.arms, scenarios.new.arms);
  const classes = pairNames(classesIn(scenarios.base), classesIn(scenarios.new));
  const renamed = [...prefixes('arms', arms), ...prefixes('workload.classes', classes)];
  const earlierPoint = pointFinder(scenarios, renamed);
  return (subject) => {
    const [arm, point] = [arms.get(subject.arm), earlierPoint(subject.point)];
    const name = subject.class === undefined ? undefined : classes.get(subject.class);
    const isAdded = arm === undefined || !point || (subject.class !== undefined && name === undefined);
    return isAdded ? undefined : { ...subject, arm, point, class: name };
  };
}

/** Gives each new experiment the base's of the same name, or else one that has gone and shares an arm with it. */
export function pairExperiments(records: Sides<ExperimentRecord[]>): Map<ExperimentRecord, ExperimentRecord> {
  const gone = new Set(records.base.filter(({ name }) => !records.new.some((each) => each.name === name)));
  const pairs = new Map<ExperimentRecord, ExperimentRecord>();
  for (const next of records.new) {
    const sharesArm = ({ scenario }: ExperimentRecord): boolean =>
      Object.keys(scenario.arms).some((arm) => Object.hasOwn(next.scenario.arms, arm));
    // A built-in experiment has no file to rename, and unrelated ones have arms of the same name.
    const renamed = next.source && [...gone].find((each) => each.source && sharesArm(each));
    const base = records.base.find(({ name }) => name === next.name) ?? renamed;
    if (!base) continue;
    gone.delete(base);
    pairs.set(next, base);
  }
  return pairs;
}

function classesIn({ workload }: Scenario): Record<string, unknown> {
  return Object(workload).classes ?? {};
}

function pairNames(base: Record<string, unknown>, next: Record<string, unknown>): Pairing<string> {
  const settings = (block: unknown): unknown => ({ ...Object(block), label: undefined });
  return pairUp(
    { base: Object.keys(base), new: Object.keys(next) },
    (before, after) => changesBetween(settings(base[before]), settings(next[after])).length,
  );
}

/**
 * Pairs things one to one. What both sides have pairs first, and then what differs in name alone. Of the rest,
 * equally many pair in their order, and otherwise the nearest do.
 */
function pairUp<T>(sides: Sides<T[]>, distance: (before: T, after: T) => number): Pairing<T> {
  const gone = new Set(sides.base);
  const pairs: Pairing<T> = new Map(
    sides.new.filter((each) => gone.delete(each)).map((each) => [each, each]),
  );
  const unpaired = (): T[] => sides.new.filter((each) => !pairs.has(each));
  const candidates = unpaired()
    .flatMap((after) => [...gone].map((before) => ({ before, after, apart: distance(before, after) })))
    .sort((a, b) => a.apart - b.apart);
  function pairNearest(within: number): void {
    for (const { before, after, apart } of candidates)
      if (apart <= within && !pairs.has(after) && gone.delete(before)) pairs.set(after, before);
  }

  pairNearest(0);
  const [left, added] = [[...gone], unpaired()];
  if (left.length !== added.length) pairNearest(Number.POSITIVE_INFINITY);
  else for (const [index, after] of added.entries()) pairs.set(after, left[index] as T);
  return pairs;
}

/** A swept path that leads into a renamed arm or class has been renamed with it. */
function prefixes(parent: string, names: Pairing<string>): Sides<string>[] {
  return [...names].map(([after, before]) => ({ base: `${parent}.${before}.`, new: `${parent}.${after}.` }));
}

function pointFinder(
  scenarios: Sides<Scenario>,
  renamed: Sides<string>[],
): (point: Point) => Point | undefined {
  function translate(path: string, from: keyof Sides<string>, to: keyof Sides<string>): string {
    const prefix = renamed.find((each) => path.startsWith(each[from]));
    return prefix ? prefix[to] + path.slice(prefix[from].length) : path;
  }
  const paths = new Set([
    ...Object.keys(scenarios.new.sweep),
    ...Object.keys(scenarios.base.sweep).map((path) => translate(path, 'base', 'new')),
  ]);
  const axes = [...paths].map((path) => {
    const earlierPath = translate(path, 'new', 'base');
    const values = { base: valuesAt(scenarios.base, earlierPath), new: valuesAt(scenarios.new, path) };
    return { path, earlierPath, only: values.new[0], pairs: pairUp(values, distanceBetween) };
  });

  return (point) => {
    const earlier: Point = {};
    for (const { path, earlierPath, only, pairs } of axes) {
      const value = pairs.get(point[path] ?? (only as SweptValue));
      if (value === undefined) return undefined;
      if (Object.hasOwn(scenarios.base.sweep, earlierPath)) earlier[earlierPath] = value;
    }
    return earlier;
  };
}

/** A side that does not sweep the path has one value there. Numbers come in order of size. */
function valuesAt(scenario: Scenario, path: string): SweptValue[] {
  const values = scenario.sweep[path] ?? [(valueAt(scenario, path) ?? 'not set') as SweptValue];
  return values.map(tableValue).sort((a, b) => Number(a) - Number(b) || 0);
}

function distanceBetween(before: SweptValue, after: SweptValue): number {
  return typeof before === 'number' && typeof after === 'number'
    ? Math.abs(after - before)
    : Number.MAX_VALUE;
}
