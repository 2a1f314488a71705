// Says what became of the jobs. A finding has this before any gain, since an arm can look fast by failing.

import type { Shares, Shortfall, Statement } from '../results/finding.ts';
import {
  degradedShare,
  type Group,
  groupBy,
  groupRows,
  incompleteShare,
  keyOf,
  mainClockOf,
  pooledShare,
} from '../results/groups.ts';
import type { Row, RunTables } from '../results/tables.ts';

type Runs = Group<Row<'runs'>>;

/** Two shares that are within one percentage point of each other count as equal. */
export const ONE_PERCENT = 0.01;
const LARGE_GAP = 5 * ONE_PERCENT;

const SHARES: Record<Shortfall, (rows: Row<'runs'>[]) => number> = {
  incomplete: incompleteShare,
  lost: (rows) => pooledShare(rows, 'lost'),
  'false-completions': (rows) => pooledShare(rows, 'false_completions'),
  degraded: degradedShare,
  'within-slo': goodShare,
};

export function workStatements({ runs, classes }: RunTables): Statement[] {
  const groups = groupRows(runs);
  const others = (['lost', 'false-completions', 'degraded'] as const).flatMap((of) =>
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

/**
 * Reports the place (a sweep point on one clock) where an arm leaves the most jobs unfinished. One place
 * alone can mislead, so a second follows: the worst on the main clock if the first is on the other, or else
 * the one where the arm that did best at the first does worst. The last statement counts the sweep points
 * affected.
 */
function unfinished(groups: Runs[]): Statement[] {
  const places = sharesByPlace(groups, 'incomplete');
  const [worst] = places;
  if (!worst || highest(worst) === 0) return [];
  const leaders = new Set(
    worst.arms.filter(({ share }) => share <= lowest(worst) + ONE_PERCENT).map(({ arm }) => arm),
  );
  /** Gives how far a leader at the worst place trails here, behind the best share of either place. */
  const reversal = (place: Shares): number =>
    (place.arms.find(({ arm }) => leaders.has(arm))?.share ?? 0) - Math.min(lowest(place), lowest(worst));
  const mainClock = mainClockOf(groups);
  const simulated = places.filter(({ clock }) => clock === mainClock);
  const second =
    worst.clock === mainClock ? largest(places.slice(1), reversal, ONE_PERCENT) : simulated.slice(0, 1);
  const points = simulated.filter((place) => highest(place) > 0).length;
  const extent: Statement = { kind: 'extent', points, swept: simulated.length };
  return [worst, ...second, ...(simulated.length > 1 && points > 0 ? [extent] : [])];
}

/** Gives the arms' shares at each sweep point and clock. Places and arms are both sorted worst first. */
function sharesByPlace(groups: Runs[], of: Shortfall): Shares[] {
  const places = new Map<string, Shares>();
  for (const { arm, point, clock, rows } of groups) {
    const key = keyOf({ arm: '', point, clock });
    const place = places.get(key) ?? { kind: 'shares', of, point, clock, arms: [] };
    place.arms.push({ arm, share: SHARES[of](rows) });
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

function goodShare(rows: Row<'runs'>[]): number {
  return (
    rows.reduce((sum, { goodput = 0, jobs = 0 }) => sum + Math.round(goodput * jobs), 0) / (jobsIn(rows) || 1)
  );
}

/** Gives the place where an arm keeps the SLO least. There is none without an SLO. */
export function goodputStatements(groups: Runs[]): Shares[] {
  const judged = groups.filter(({ rows }) => rows.some(({ goodput }) => goodput !== undefined));
  return sharesByPlace(judged, 'within-slo')
    .sort((a, b) => lowest(a) - lowest(b))
    .slice(0, 1);
}

/** Counts the errors of the arm, or of its class, whose warm-up fares worst. An older folder has no such counts. */
export function warmupStatements({ runs, classes }: RunTables, ms: number): Statement[] {
  if (ms === 0) return [];
  const tables = classes.length > 0 ? groupBy(classes, (row) => row.class) : [runs];
  const counts = tables.flatMap((table: (Row<'runs'> & { class?: string })[]) =>
    groupRows(table).map(({ rows, ...key }) => {
      const [jobs = 0, errors = 0] = (['warmup_jobs', 'warmup_errors'] as const).map(
        (metric) => rows.reduce((sum, row) => sum + (row[metric] ?? 0), 0) / rows.length,
      );
      return { kind: 'warmup-errors' as const, ms, ...key, class: rows[0]?.class, jobs, errors };
    }),
  );
  const isCounted = runs.some(({ warmup_jobs }) => warmup_jobs !== undefined);
  const worst = largest(counts, ({ errors }) => errors);
  return worst.length > 0 ? worst : [{ kind: isCounted ? 'warmup' : 'warmup-uncounted', ms }];
}

/** A share is much worse if it is at least twice the other, and the gap is large enough to matter. */
function isMuchWorse(share: number, than: number): boolean {
  return share >= 2 * than && share - than >= LARGE_GAP;
}

/** Reports the class that fares worst, if the overall share would hide it. The table has the others. */
function starvedClass(groups: Runs[], classes: Row<'classes'>[]): Statement[] {
  const wholes = new Map(groups.map((group) => [keyOf(group), incompleteShare(group.rows)]));
  const starved = groupRows(classes).flatMap(({ rows, ...key }) =>
    [...new Set(rows.map((row) => row.class))].flatMap((name) => {
      const share = incompleteShare(rows.filter((row) => row.class === name));
      const rest = rows.filter((row) => row.class !== name);
      const whole = wholes.get(keyOf(key)) ?? 0;
      // A class that is nearly all of the work only repeats the overall share, which is stated already.
      const isStarved = isMuchWorse(share, incompleteShare(rest)) && share - whole >= LARGE_GAP;
      return isStarved ? { kind: 'starved' as const, ...key, class: name, share, whole } : [];
    }),
  );
  return largest(starved, ({ share }) => share);
}

/** Reports an arm whose unfinished work lies in a few runs, since its medians do not show them. */
function unevenRuns(groups: Runs[]): Statement[] {
  const uneven = groups.flatMap(({ rows, ...key }) => {
    const shares = rows.map((row) => incompleteShare([row])).sort((a, b) => a - b);
    const median = shares[Math.floor((shares.length - 1) / 2)] as number;
    const bad = shares.filter((share) => isMuchWorse(share, median + LARGE_GAP)).length;
    return bad > 0
      ? { kind: 'uneven' as const, ...key, worst: shares.at(-1) as number, bad, runs: rows.length }
      : [];
  });
  return largest(uneven, ({ worst }) => worst);
}

export function jobsIn(rows: Row<'runs'>[]): number {
  return rows.reduce((sum, { jobs = 0 }) => sum + jobs, 0);
}

/** Users wait for their answers, so a slow arm is offered fewer jobs, and completing them all proves less. */
function fewerJobs(groups: Runs[]): Statement[] {
  const busiest = new Map<string, Runs>();
  const placeKey = (group: Runs): string => keyOf({ ...group, arm: '' });
  for (const group of groups.toSorted((a, b) => jobsIn(a.rows) - jobsIn(b.rows)))
    busiest.set(placeKey(group), group);
  const shortfalls = groups.map((group) => {
    const { rows, ...key } = group;
    const most = busiest.get(placeKey(group)) as Runs;
    const share = 1 - jobsIn(rows) / jobsIn(most.rows);
    return { kind: 'fewer-jobs' as const, ...key, share, than: most.arm };
  });
  return largest(shortfalls, ({ share }) => share, LARGE_GAP);
}

/** Gives a list of the largest item alone, which is the first of equals. It is empty if none is above `floor`. */
export function largest<T>(items: T[], measure: (item: T) => number, floor = 0): T[] {
  return items
    .filter((item) => measure(item) > floor)
    .sort((a, b) => measure(b) - measure(a))
    .slice(0, 1);
}
