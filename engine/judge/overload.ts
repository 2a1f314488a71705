import type { Excess, Warning } from '../results/manifest-warnings.ts';
import type { Point } from '../results/point.ts';
import type { Plan } from '../scenario/plan.ts';
import { exceededLimits, type LoadExcess } from './load.ts';
import { makeWarning } from './warning.ts';

const MOST_WARNINGS = 5;

/** Warns where the load is more than a limit takes, and where a run is too short to show that it is. */
export function overloadWarnings(plan: Plan): Warning[] {
  const { sweep } = plan.scenario;
  const known = new Map<string, LoadExcess[]>();
  const excesses = plan.cells.map((cell) => {
    const { maxTokens, limiter, route, classes } = cell.arm;
    const { point, providers, clients } = cell;
    const key = JSON.stringify([point, providers, clients, maxTokens, limiter, route, classes]);
    known.set(key, known.get(key) ?? exceededLimits(cell));
    return known.get(key) as LoadExcess[];
  });
  const overloads = excesses.map((all) => {
    const refused = all.filter(({ of, overflows }) => of === 'provider' && overflows);
    return refused.length > 0 ? { excesses: refused.map(storedExcess) } : undefined;
  });
  const fills = excesses.map((all, index) => {
    // A longer run would first meet the limit whose starting allowance runs out soonest.
    const [first] = all.filter(({ limit }) => limit !== 'concurrency').sort((a, b) => a.lastsMs - b.lastsMs);
    const isLeftOut = first && first.lastsMs <= (plan.cells[index]?.warmup ?? 0);
    return first?.onInitialFill && !isLeftOut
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
