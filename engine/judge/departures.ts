// A departure is a parameter of a run that differs from the one at which a claim was made.

import type { Claim } from '../results/claim.ts';
import { type Change, changesBetween } from '../results/differences.ts';
import { describePoint, type Point, type SweptValue, tableValue } from '../results/point.ts';
import { overlaps, valueAt } from '../scenario/paths.ts';
import { type Plan, resolve } from '../scenario/plan.ts';
import { type Scenario, scenarioSchema } from '../scenario/schema.ts';
import { PARAMETERS } from '../scenario/sweep.ts';

/** The claim with its stand-ins in the place of its arms. */
export function withStandIns(claim: Claim): Claim {
  const { arm, dividedBy, standIns = {} } = claim;
  const replaced = (name: string): string =>
    Object.hasOwn(standIns, name) ? (standIns[name] as string) : name;
  return {
    ...claim,
    arm: replaced(arm),
    dividedBy: dividedBy?.arm ? { ...dividedBy, arm: replaced(dividedBy.arm) } : dividedBy,
  };
}

/** Says whether a path is one of those that decide what happens in a run. */
export function isParameter(path: string): boolean {
  return PARAMETERS.some((key) => overlaps(key, path)) && !/\.label(\.|$)/.test(path);
}

/** Gives the departures as `path=value`, whether a sweep, `--set` or a stand-in made them. `tried` has the arms that ran. */
export function departureFinder({
  source,
  scenario,
  resolved,
}: Plan): (claim: Claim, point: Point, tried?: Claim) => string[] {
  const stated = scenarioSchema.safeParse(source.raw).data ?? scenario;
  const statedValues = resolve(stated);
  const changes = changesBetween(statedValues, resolved);
  const ofStandIn = (own?: string, other?: string): Change[] =>
    own && other
      ? changesBetween(Object(statedValues.arms)[own], Object(resolved.arms)[other], `arms.${other}`)
      : [];

  return (claim, point, tried = claim) => {
    const matters = (path: string): boolean => concerns(tried, path, scenario);
    const swept = Object.entries(point).filter(([path, value]) => {
      const statedValue = claim.at?.[path] ?? stated.sweep[path]?.[0] ?? valueAt(statedValues, path);
      return matters(path) && tableValue(statedValue as SweptValue) !== value;
    });
    const changed = [
      ...changes,
      ...(tried === claim
        ? []
        : [...ofStandIn(claim.arm, tried.arm), ...ofStandIn(claim.dividedBy?.arm, tried.dividedBy?.arm)]),
    ].filter(({ path }) => isParameter(path) && matters(path));
    return [
      ...swept.map(([path, value]) => describePoint({ [path]: value }, scenario.sweep)),
      ...new Set(changed.map(({ path, after }) => spell(path, after))),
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
