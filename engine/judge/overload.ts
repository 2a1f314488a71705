import { mean } from 'simple-statistics';
import { valuesOf } from '../results/groups.ts';
import type { Excess, Warning } from '../results/manifest-warnings.ts';
import { isAt, type Point } from '../results/point.ts';
import type { RunTables } from '../results/tables.ts';
import type { Cell, Plan } from '../scenario/plan.ts';
import type { NamedProvider } from '../scenario/providers.ts';
import { exceededLimits, type Load, livesOnFill, type Measured, routedProviders } from './load.ts';
import { neverRefuses } from './throughput.ts';
import { makeWarning } from './warning.ts';

const MOST_WARNINGS = 5;

/** Warns where the load is more than a limit takes, and where a run is too short to show that it is. */
export function overloadWarnings(plan: Plan): Warning[] {
  const known = new Map<string, Load[]>();
  const excesses = plan.cells.map((cell) => {
    const { maxTokens, limiter, route, classes } = cell.arm;
    const { point, providers, clients } = cell;
    const reached = routedProviders(cell).map(({ name }) => name);
    const key = JSON.stringify([point, providers, clients, maxTokens, limiter, route, classes, reached]);
    known.set(key, known.get(key) ?? exceededLimits(cell));
    return known.get(key) as Load[];
  });
  return warnOfExcesses(plan, excesses);
}

/** Gives the same warnings where it is users who take the load past a limit, which only the runs can tell. */
export function usersOverloadWarnings(plan: Plan, tables: RunTables): Warning[] {
  const excesses = plan.cells.map((cell) => {
    const isLimited = cell.arm.limiter ?? cell.providers.some(({ settings }) => settings.limits);
    if (!isLimited || !cell.classes.some(({ users }) => users) || exceededLimits(cell).length > 0) return [];
    return exceededLimits(cell, meansIn(cell, tables));
  });
  return warnOfExcesses(plan, excesses);
}

function meansIn({ armName, point }: Cell, { runs, classes }: RunTables): Measured {
  return (name) => {
    const rows = (name ? classes.filter((row) => row.class === name) : runs).filter(
      (row) => row.arm === armName && isAt(row.point, point),
    );
    const metrics = ['jobs', 'billed', 'billed_tokens'] as const;
    return rows[0] && Object.fromEntries(metrics.map((each) => [each, mean(valuesOf(rows, each))]));
  };
}

/** `excesses` has an entry for each of the plan's cells. */
function warnOfExcesses(plan: Plan, excesses: Load[][]): Warning[] {
  const { sweep } = plan.scenario;
  const overloads = excesses.map((all, index) => {
    const refused = all.filter(({ of, overflows }) => of === 'provider' && overflows);
    if (refused.length === 0) return undefined;
    const [{ settings }] = routedProviders(plan.cells[index] as Cell) as [NamedProvider];
    // A rate limit that is not waited for refuses its excess before the queue sees it.
    const isWaitedFor = refused.some(({ limit }) => limit === 'throughput' || settings.queue?.forLimits);
    return {
      excesses: refused.map(storedExcess),
      ...(isWaitedFor && neverRefuses(settings) && { waitsGrow: true }),
    };
  });
  const fills = excesses.map((all, index) => {
    // A longer run would first meet the limit whose starting allowance runs out soonest.
    const [first] = all.filter(({ lastsMs }) => lastsMs > 0).sort((a, b) => a.lastsMs - b.lastsMs);
    return first && livesOnFill(first, plan.cells[index] as Cell)
      ? { excess: storedExcess(first), of: first.of, lastsMs: first.lastsMs }
      : undefined;
  });
  return [
    ...byPlace(plan, overloads).map((values) => makeWarning('overload', values, sweep)),
    ...byPlace(plan, fills).map((values) => makeWarning('initial-fill', values, sweep)),
  ];
}

function storedExcess({ limit, offered, allowed }: Excess): Excess {
  return { limit, offered, allowed };
}

/** Merges the cells of a sweep point that have the same finding, so that one warning covers all their arms. */
function byPlace<Found>(
  { cells, scenario }: Plan,
  found: (Found | undefined)[],
): (Found & { point: Point; arms?: string[]; more?: number })[] {
  const places = new Map<string, Found & { point: Point; arms: string[] }>();
  for (const [index, { point, armName }] of cells.entries()) {
    const values = found[index];
    if (!values) continue;
    const key = JSON.stringify([values, point]);
    places.set(key, { ...values, point, arms: [...(places.get(key)?.arms ?? []), armName] });
  }
  return [...places.values()].slice(0, MOST_WARNINGS).map((place, index) => ({
    ...place,
    arms: place.arms.length < Object.keys(scenario.arms).length ? place.arms : undefined,
    more: (index === MOST_WARNINGS - 1 && places.size - MOST_WARNINGS) || undefined,
  }));
}
