// A departure is a parameter of a run that differs from the one at which a claim was made.

import type { Claim } from '../results/claim.ts';
import { changesBetween } from '../results/differences.ts';
import { describePoint, type Point, type SweptValue, tableValue } from '../results/point.ts';
import { overlaps, valueAt } from '../scenario/paths.ts';
import { type Plan, resolve } from '../scenario/plan.ts';
import { type Scenario, scenarioSchema } from '../scenario/schema.ts';
import { PARAMETERS } from '../scenario/sweep.ts';

/** Gives the departures as `path=value`, whether a sweep or `--set` made them. */
export function departureFinder({
  source,
  scenario,
  resolved,
}: Plan): (claim: Claim, point: Point) => string[] {
  const stated = scenarioSchema.safeParse(source.raw).data ?? scenario;
  const statedValues = resolve(stated);
  const changes = changesBetween(statedValues, resolved).filter(
    ({ path }) => PARAMETERS.some((key) => overlaps(key, path)) && !/\.label(\.|$)/.test(path),
  );

  return (claim, point) => {
    const matters = (path: string): boolean => concerns(claim, path, scenario);
    const swept = Object.entries(point).filter(([path, value]) => {
      const statedValue = claim.at?.[path] ?? stated.sweep[path]?.[0] ?? valueAt(statedValues, path);
      return matters(path) && tableValue(statedValue as SweptValue) !== value;
    });
    return [
      ...swept.map(([path, value]) => describePoint({ [path]: value }, scenario.sweep)),
      ...changes.filter(({ path }) => matters(path)).map(({ path, after }) => spell(path, after)),
    ];
  };
}

/** Says whether a path can affect a claim. Every path can, except those of arms that the claim is not about. */
export function concerns({ arm, dividedBy }: Claim, path: string, { arms }: Scenario): boolean {
  const others = Object.keys(arms).filter((name) => name !== arm && name !== dividedBy?.arm);
  return !others.some((name) => `${path}.`.startsWith(`arms.${name}.`));
}

export function spell(path: string, value: unknown): string {
  return `${path}=${typeof value === 'string' ? value : JSON.stringify(value ?? null)}`;
}
