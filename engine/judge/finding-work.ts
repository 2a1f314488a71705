// What became of the work: the part of a finding that comes before any speed.

import type { Shares, Shortfall, Statement } from '../results/finding.ts';
import {
  degradedShare,
  type Group,
  groupRows,
  incompleteShare,
  keyOf,
  mainClockOf,
  pooledShare,
} from '../results/groups.ts';
import type { Row, RunTables } from '../results/tables.ts';

type Runs = Group<Row<'runs'>>;

/** Shares closer than this are as good as equal. */
export const ONE_POINT = 0.01;
const MUCH = 5 * ONE_POINT;
const MOST_STARVED = 3;

const SHARE_OF: Record<Shortfall, (rows: Row<'runs'>[]) => number> = {
  incomplete: incompleteShare,
  lost: (rows) => pooledShare(rows, 'lost'),
  'false-completions': (rows) => pooledShare(rows, 'false_completions'),
  degraded: degradedShare,
  late: lateShare,
};

export function workStatements({ runs, classes }: RunTables): Statement[] {
  const groups = groupRows(runs);
  const others = (['lost', 'false-completions', 'degraded', 'late'] as const).flatMap((of) =>
    sharesByPlace(groups, of)
      .slice(0, 1)
      .map((place) => ({ ...place, arms: place.arms.filter(({ share }) => share > 0) }))
      .filter(({ arms }) => arms.length > 0),
  );
  return [
    ...unfinished(groups),
    ...starvedClass(groups, classes),
    ...unevenRuns(groups),
    ...fewerJobs(groups),
    ...others,
  ];
}

/** The worst place of all, and then the one that it would most mislead about. */
function unfinished(groups: Runs[]): Statement[] {
  const places = sharesByPlace(groups, 'incomplete');
  const [worst] = places;
  if (!worst || highest(worst) === 0) return [];
  const leaders = new Set(
    worst.arms.filter(({ share }) => share <= lowest(worst) + ONE_POINT).map(({ arm }) => arm),
  );
  /** How far an arm that does best at the worst place falls, at another, behind that or behind the other arms. */
  const reversal = (place: Shares): number =>
    (place.arms.find(({ arm }) => leaders.has(arm))?.share ?? 0) - Math.min(lowest(place), lowest(worst));
  const mainClock = mainClockOf(groups);
  const simulated = places.filter(({ clock }) => clock === mainClock);
  const second = worst.clock === mainClock ? largest(places.slice(1), reversal, ONE_POINT) : simulated[0];
  const points = simulated.filter((place) => highest(place) > 0).length;
  const extent: Statement = { kind: 'extent', points, swept: simulated.length };
  return [worst, ...(second ? [second] : []), ...(simulated.length > 1 && points > 0 ? [extent] : [])];
}

/** For each sweep point and clock, the worst first. */
function sharesByPlace(groups: Runs[], of: Shortfall): Shares[] {
  const places = new Map<string, Shares>();
  for (const { arm, point, clock, rows } of groups) {
    const key = keyOf({ arm: '', point, clock });
    const place = places.get(key) ?? { kind: 'shares', of, point, clock, arms: [] };
    place.arms.push({ arm, share: SHARE_OF[of](rows) });
    places.set(key, place);
  }
  for (const { arms } of places.values()) arms.sort((a, b) => b.share - a.share);
  return [...places.values()].sort((a, b) => highest(b) - highest(a) || lowest(b) - lowest(a));
}

function highest({ arms }: Shares): number {
  return arms[0]?.share ?? 0;
}

function lowest({ arms }: Shares): number {
  return arms.at(-1)?.share ?? 0;
}

/** Goodput counts neither unfinished nor degraded work, and those are told apart. */
function lateShare(rows: Row<'runs'>[]): number {
  const late = rows.map(({ jobs = 0, completed = 0, false_completions = 0, goodput }) => ({
    jobs,
    completed:
      goodput === undefined ? 0 : Math.max(0, completed - false_completions - Math.round(goodput * jobs)),
  }));
  return pooledShare(late, 'completed');
}

/** Twice as bad, and by enough to matter. */
function isMuchWorse(share: number, than: number): boolean {
  return share >= 2 * than && share - than >= MUCH;
}

/** Classes that fare much worse than the rest of the work. */
function starvedClass(groups: Runs[], classes: Row<'classes'>[]): Statement[] {
  const wholes = new Map(groups.map((group) => [keyOf(group), incompleteShare(group.rows)]));
  const starved = groupRows(classes).flatMap(({ rows, ...key }) =>
    [...new Set(rows.map((row) => row.class))].flatMap((name) => {
      const share = incompleteShare(rows.filter((row) => row.class === name));
      const rest = rows.filter((row) => row.class !== name);
      const whole = wholes.get(keyOf(key)) ?? 0;
      // A class that is nearly all of the work is the whole, which has been told of.
      const isStarved = isMuchWorse(share, incompleteShare(rest)) && share - whole >= MUCH;
      return isStarved ? { kind: 'starved' as const, ...key, class: name, share, whole } : [];
    }),
  );
  // Each arm is named at its worst, so that none can hide behind another.
  const byArm = new Map<string, Statement>();
  for (const each of starved.sort((a, b) => b.share - a.share)) {
    if (!byArm.has(each.arm)) byArm.set(each.arm, each);
  }
  return [...byArm.values()].slice(0, MOST_STARVED);
}

/** An arm whose unfinished work lies in a few runs, which its medians do not show. */
function unevenRuns(groups: Runs[]): Statement[] {
  const uneven = groups.flatMap(({ rows, ...key }) => {
    const shares = rows.map((row) => incompleteShare([row])).sort((a, b) => a - b);
    const median = shares[Math.floor((shares.length - 1) / 2)] as number;
    const bad = shares.filter((share) => isMuchWorse(share, median + MUCH)).length;
    return bad > 0
      ? { kind: 'uneven' as const, ...key, worst: shares.at(-1) as number, bad, runs: rows.length }
      : [];
  });
  const worst = largest(uneven, (each) => each.worst);
  return worst ? [worst] : [];
}

export function jobsIn(rows: Row<'runs'>[]): number {
  return rows.reduce((sum, { jobs = 0 }) => sum + jobs, 0);
}

/** In a closed loop a slow arm is offered less work, and can complete all of it. */
function fewerJobs(groups: Runs[]): Statement[] {
  const busiest = new Map<string, Runs>();
  const placeOf = (group: Runs): string => keyOf({ ...group, arm: '' });
  for (const group of groups.toSorted((a, b) => jobsIn(a.rows) - jobsIn(b.rows)))
    busiest.set(placeOf(group), group);
  const shortfalls = groups.map((group) => {
    const { rows, ...key } = group;
    const most = busiest.get(placeOf(group)) as Runs;
    return {
      kind: 'fewer-jobs' as const,
      ...key,
      share: 1 - jobsIn(rows) / jobsIn(most.rows),
      than: most.arm,
    };
  });
  const worst = largest(shortfalls, ({ share }) => share, MUCH);
  return worst ? [worst] : [];
}

/** The first of the largest, if it is above `floor`. */
export function largest<T>(
  items: T[],
  sizeOf: (item: T) => number,
  floor = Number.NEGATIVE_INFINITY,
): T | undefined {
  let [best, bestSize]: [T | undefined, number] = [undefined, floor];
  for (const item of items) {
    const size = sizeOf(item);
    if (size > bestSize) [best, bestSize] = [item, size];
  }
  return best;
}
