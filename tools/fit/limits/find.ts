// Tries every kind of limit on a log, and keeps those that explain its 429s better than the provider's own spells do.

import { sum } from 'simple-statistics';
import { MINUTE_MS } from '../../../lib/limits/rate-window.ts';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import { CANCELLED, RATE_LIMITED, SUCCEEDED } from '../../../runner/logs/status-codes.ts';
import { surprise } from '../likelihood.ts';
import { roundest } from '../quantiles.ts';
import { findRuns } from '../spells/runs.ts';
import { isRefusal, type Kind, type Kinds, kindsFor, type Limit, oddness } from './kinds.ts';
import { type Admissions, type RateRule, refillTimes } from './levels.ts';
import { findThreshold, NEAR, refusedShare, type Threshold } from './threshold.ts';

export type FoundLimit = Limit & {
  /** The 429s that it would have given, and those that came just short of it. */
  explains: number;
  nearly: number;
  /** The requests that it would have refused, but which were served. */
  contradicts: number;
  /** Other limits that explain the log about as well. */
  rivals: Limit[];
};

export interface FoundLimits {
  limits: FoundLimit[];
  /** The 429s that no limit explains. */
  unexplained: LoggedRequest[];
  /** The log's first minute was no evidence, since its 429s depend on requests from before the log. */
  beginsInStorm: boolean;
}

interface Tried {
  kind: Kind;
  threshold: Threshold;
  cost: number;
}

/** Kinds are compared on this many refused and this many admitted requests. */
const SAMPLE = 5000;
/** In nats: what a limit must gain over no limit, and how close behind it a rival is. */
const [EVIDENCE, RIVALRY] = [8, 4];
/** Of the requests above a limit, at least this share must have been refused. */
const MIN_REFUSED = 0.6;
/** A log's clock is not the provider's, so a limit that is right can still leave this share of its refusals over. */
const STRAGGLERS = 0.01;

/** For a log with timestamps. Each limit is sought among the requests that the ones before it did not decide. */
export function findLimits(log: LoggedRequest[], stampMs: number): FoundLimits {
  // As in the mock, a request that fails for another reason never meets the limits.
  const requests = log.filter(({ status }) => [SUCCEEDED, CANCELLED, RATE_LIMITED].includes(status));
  const skipped = doubtfulStart(requests);
  const kinds = kindsFor(requests, { stampMs, beginsInStorm: skipped > 0 });
  const refusedAmong = (places: Uint32Array): Uint32Array =>
    places.filter((at) => kinds.arrivals.isRefused[at]);
  const all = new Uint32Array(requests.length).map((_, at) => at);
  let [early, open]: [Uint32Array, Uint32Array] = [refusedAmong(all.slice(0, skipped)), all.slice(skipped)];
  const limits: FoundLimit[] = [];
  for (let ranked = nextLimit(kinds, limits, open); ranked; ranked = nextLimit(kinds, limits, open)) {
    const [best] = ranked as [Tried];
    const { least, below, near, above } = best.threshold;
    const levels = kinds.levelsOf(best.kind);
    // Traffic can also hover just under a limit, and meet the provider's own 429s there.
    const ownsNear = near.refused < above.refused || refusedShare(near) > 2 * refusedShare(below);
    const isOpen = (at: number): boolean => (levels[at] as number) <= (ownsNear ? least * (1 - NEAR) : least);
    const limit = {
      ...sized(best),
      explains: above.refused + early.filter((at) => !isOpen(at)).length,
      nearly: ownsNear ? near.refused : 0,
      contradicts: above.admitted,
      rivals: rivalsAmong(ranked),
    };
    limits.push(limit);
    [early, open] = [early.filter(isOpen), open.filter(isOpen)];
    const left = refusedAmong(open).length;
    if (left > STRAGGLERS * limit.explains) continue;
    limit.nearly += left;
    open = open.slice(0, 0);
  }
  return {
    limits,
    unexplained: Array.from(
      refusedAmong(limits.length > 0 ? open : all),
      (at) => requests[at] as LoggedRequest,
    ),
    beginsInStorm: limits.length > 0 && early.length > NEAR * skipped,
  };
}

/**
 * How many requests to set aside. The first minute's refusals may be due to requests from before the log, so they
 * are no evidence if there are enough later ones.
 */
function doubtfulStart(requests: LoggedRequest[]): number {
  const count = requests.findIndex(({ timeMs = 0 }) => timeMs >= (requests[0]?.timeMs ?? 0) + MINUTE_MS);
  const early = requests.slice(0, Math.max(0, count)).filter(isRefusal).length;
  const later = requests.filter(isRefusal).length - early;
  return early > 0.1 * count && later >= Math.max(20, early / 2) ? Math.max(0, count) : 0;
}

/** The limit that explains most among the requests at `open`, and then the other kinds that were tried. */
function nextLimit(kinds: Kinds, found: Limit[], open: Uint32Array): Tried[] | undefined {
  const { isRefused } = kinds.arrivals;
  const places = {
    refused: open.filter((at) => isRefused[at]),
    admitted: open.filter((at) => !isRefused[at]),
  };
  if (places.refused.length < 3 || places.admitted.length === 0) return undefined;
  const attempt = (kind: Kind, sample = SAMPLE): Tried[] => {
    const threshold = findThreshold(kinds.levelsOf(kind), places, sample);
    if (!threshold || refusedShare(threshold.above) < MIN_REFUSED) return [];
    // In a blurred log costs are high and differ by chance, so an odd kind must win by more.
    return [{ kind, threshold, cost: threshold.cost + oddness(kind) * (1 + threshold.cost / 30) }];
  };
  const asSpells = (among: Uint32Array): number =>
    findRuns(new Uint8Array(among.length).map((_, at) => isRefused[among[at] as number] as number)).cost;

  // Spells are allowed on both sides, since a log can have a limit and an outage.
  const beatsSpells = ({ kind, threshold: { least } }: Tried): boolean => {
    const levels = kinds.levelsOf(kind);
    const zone = (at: number): number =>
      Number((levels[at] as number) > least * (1 - NEAR)) + Number((levels[at] as number) > least);
    const costs = [0, 1, 2].map((each) => asSpells(open.filter((at) => zone(at) === each)));
    return sum(costs) + oddness(kind) + EVIDENCE < asSpells(open);
  };
  // Coarse stamps blur a limit's edge so much that spells can fit as well. But spells would not keep to the times
  // when the most had been admitted.
  const followsLoad = ({ threshold: { below, cost } }: Tried): boolean =>
    below.refused <= 0.1 * places.refused.length &&
    cost + 4 * EVIDENCE < surprise(places.refused.length, open.length);

  const ranked = rank(kinds.beside(found), attempt, kinds.arrivals);
  // Where refusals count, the retries of any outage raise the level, so following the load proves nothing.
  const plain = ranked.find(({ kind }) => !('window' in kind && kind.countRejected));
  for (const chosen of new Set([ranked[0], plain])) {
    const [best] = chosen ? attempt(chosen.kind, Number.POSITIVE_INFINITY) : [];
    if (best && ((chosen === plain && followsLoad(best)) || beatsSpells(best)))
      return [best, ...ranked.filter((each) => each !== chosen)];
  }
  return undefined;
}

/** The best first. Only the best of the fixed windows is worth a search for its exact refill time. */
function rank(kinds: Kind[], attempt: (kind: Kind) => Tried[], arrivals: Admissions): Tried[] {
  const byCost = (a: Tried, b: Tried): number => a.cost - b.cost;
  const tried = kinds.flatMap((kind) => attempt(kind)).sort(byCost);
  const fixed = tried.map(({ kind }) => kind).find((kind) => 'window' in kind && kind.window === 'fixed');
  // With one rule alone, an earlier limit has settled the refill time.
  const isOpen = kinds.some((kind) => 'window' in kind && kind.window !== 'fixed');
  if (!fixed || !('window' in fixed) || !isOpen) return tried;
  const [best] = refillTimes(arrivals, fixed.perMs)
    .flatMap((offsetMs) => attempt({ ...fixed, offsetMs }))
    .sort(byCost);
  const { offsetMs } = (best?.kind ?? fixed) as RateRule;
  const isAlike = (kind: Kind): boolean =>
    'window' in kind && kind.window === 'fixed' && kind.perMs === fixed.perMs;
  const shifted = kinds.filter(isAlike).flatMap((kind) => attempt({ ...kind, offsetMs } as Kind));
  return [...tried.filter(({ kind }) => !isAlike(kind)), ...shifted].sort(byCost);
}

/** One for each kind that a user would call different. */
function rivalsAmong(ranked: Tried[]): Limit[] {
  const bar = (ranked[0] as Tried).threshold.cost * 1.1 + RIVALRY;
  const names = ranked.map(({ kind }) =>
    'window' in kind ? `${kind.key} ${kind.window} ${kind.perMs}` : kind.key,
  );
  return ranked
    .filter(
      ({ threshold }, at) => at > 0 && threshold.cost <= bar && names.indexOf(names[at] as string) === at,
    )
    .map(sized);
}

/** Quotas are round numbers, and a log's clock blurs a bucket's or a token count's edge a little. */
function sized({ kind, threshold: { least, most, usual } }: Tried): Limit {
  // A refused request found every slot taken, and blurred times miscount the slots as often up as down.
  if (kind.key === 'concurrency') return { ...kind, size: usual - 1 };
  const isWhole = kind.key === 'rpm' && kind.window !== 'bucket';
  const highest = Math.max(least * 1.002, Math.min(most * 0.998, least * (1 + NEAR)));
  const size = isWhole ? least : roundest(least * 0.998, highest);
  return { ...kind, size: Math.max(1, size) };
}
