// Tries every kind of limit on a log, and keeps those that explain its 429s better than the provider's own moods do.

import { median } from 'simple-statistics';
import type { RateKey } from '../../../lib/limits/rate-limits.ts';
import { MINUTE_MS } from '../../../lib/limits/rate-window.ts';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import { CANCELLED, RATE_LIMITED, SUCCEEDED } from '../../../runner/logs/status-codes.ts';
import { present, roundest } from '../quantiles.ts';
import { findRuns } from '../spells/runs.ts';
import { type Arrivals, concurrencyLevels, type RateRule, rateLevels, refillTimes } from './levels.ts';
import { findThreshold, NEAR, refusedShare, type Threshold, zoneCost } from './threshold.ts';

type Kind = { key: 'concurrency' } | ({ key: RateKey } & RateRule);
export type Limit = Kind & { size: number };

export type FoundLimit = Limit & {
  /** The 429s that it would have given, and those that came just short of it. */
  explains: number;
  nearly: number;
  /** The requests that it would have refused, but which were served. */
  contradicts: number;
  /** Other limits that explain the log about as well. */
  rivals: Limit[];
};

const PERIODS_MS = [MINUTE_MS, 10_000, 1000];
/** Kinds are compared on this many refused and this many admitted requests. */
const SAMPLE = 5000;
/** In nats: what a limit must gain over no limit, and how close behind it a rival is. */
const [EVIDENCE, RIVALRY] = [8, 4];
/** Of the requests above a limit, at least this share must have been refused. */
const MIN_REFUSED = 0.6;

/** `explained` has the requests that a limit decided, which say nothing about the provider's own faults. */
export function findLimits(log: LoggedRequest[]): { limits: FoundLimit[]; explained: Set<LoggedRequest> } {
  // As in the mock, a request that fails for another reason never meets the limits.
  const requests = log.filter(({ status }) => [SUCCEEDED, CANCELLED, RATE_LIMITED].includes(status));
  const limits: FoundLimit[] = [];
  const explained = new Set<LoggedRequest>();
  if (log[0]?.timeMs === undefined || !requests.some(isRefusal)) return { limits, explained };

  const { arrivals, kinds, levelsOf } = prepare(requests, log);
  for (;;) {
    const open = Uint32Array.from(requests.keys()).filter(
      (at) => !explained.has(requests[at] as LoggedRequest),
    );
    const places = {
      refused: open.filter((at) => arrivals.isRefused[at]),
      admitted: open.filter((at) => !arrivals.isRefused[at]),
    };
    if (places.refused.length < 3 || places.admitted.length === 0) break;
    const attempt = (kind: Kind, sample = SAMPLE): Tried[] => {
      const threshold = findThreshold(levelsOf(kind), places, sample);
      if (!threshold || refusedShare(threshold.above) < MIN_REFUSED) return [];
      return [{ kind, threshold, cost: threshold.cost + oddness(kind) }];
    };
    const ranked = rank(kinds(limits), attempt, arrivals);
    const [best] = ranked[0] ? attempt(ranked[0].kind, Number.POSITIVE_INFINITY) : [];
    if (!best) break;

    const levels = levelsOf(best.kind);
    const { least, below, near, above } = best.threshold;
    const edge = least * (1 - NEAR);
    const asSpells = (among: Uint32Array): number =>
      findRuns(new Uint8Array(among.length).map((_, at) => arrivals.isRefused[among[at] as number] as number))
        .cost;
    const cost = best.cost - zoneCost(below) + asSpells(open.filter((at) => (levels[at] as number) <= edge));
    if (cost + EVIDENCE > asSpells(open)) break;

    const ownsNear = refusedShare(near) > 2 * refusedShare(below);
    for (const at of open)
      if ((levels[at] as number) > (ownsNear ? edge : least)) explained.add(requests[at] as LoggedRequest);
    limits.push({
      ...sized(best),
      explains: above.refused,
      nearly: ownsNear ? near.refused : 0,
      contradicts: above.admitted,
      rivals: rivalsAmong(ranked),
    });
  }
  return { limits, explained };
}

const isRefusal = ({ status }: LoggedRequest): boolean => status === RATE_LIMITED;

interface Tried {
  kind: Kind;
  threshold: Threshold;
  cost: number;
}

interface Prepared {
  arrivals: Arrivals;
  /** Those that the log can test, and that a scenario can state beside the limits already found. */
  kinds(found: Limit[]): Kind[];
  levelsOf(kind: Kind): Float64Array;
}

function prepare(requests: LoggedRequest[], log: LoggedRequest[]): Prepared {
  const column = (value: (request: LoggedRequest) => number): Float64Array =>
    new Float64Array(requests.map(value));
  const arrivals = {
    timesMs: column(({ timeMs }) => timeMs as number),
    isRefused: new Uint8Array(column((request) => Number(isRefusal(request)))),
  };
  // A refusal seldom has token counts, but the attempt that was served in the end has.
  const served = new Map<number, LoggedRequest>();
  for (const request of log)
    if (request.attempt > 1 && request.status === SUCCEEDED) served.set(request.job, request);
  const [input, output] = (['inputTokens', 'outputTokens'] as const).map((count) =>
    log[0]?.[count] === undefined
      ? undefined
      : column((request) => (served.get(request.job) ?? request)[count] ?? 0),
  );
  const amounts: Record<RateKey, Float64Array | undefined> = {
    rpm: column(() => 1),
    tpm: input && output && input.map((tokens, at) => tokens + (output[at] as number)),
    inputTpm: input,
    outputTpm: output,
  };
  const heldMs = slotTimes(requests);

  const rules = PERIODS_MS.flatMap((perMs): RateRule[] => [
    { window: 'bucket', perMs },
    { window: 'sliding', perMs },
    { window: 'fixed', perMs, offsetMs: refillTimes(arrivals, perMs)[0] },
  ]);
  return {
    arrivals,
    kinds(found) {
      const shared = found.find((limit) => limit.key !== 'concurrency');
      const rates = (shared ? [ruleOf(shared)] : rules).flatMap((rule): Kind[] => [
        ...(Object.keys(amounts) as RateKey[]).filter((key) => amounts[key]).map((key) => ({ key, ...rule })),
        { key: 'rpm', ...rule, countRejected: true },
      ]);
      const all: Kind[] = heldMs ? [...rates, { key: 'concurrency' }] : rates;
      return all.filter(({ key }) => !found.some((limit) => limit.key === key));
    },
    levelsOf: (kind) =>
      kind.key === 'concurrency'
        ? concurrencyLevels(arrivals, heldMs as Float64Array)
        : rateLevels(arrivals, amounts[kind.key] as Float64Array, kind),
  };
}

function ruleOf({ window, perMs, offsetMs }: RateRule): RateRule {
  return { window, perMs, offsetMs };
}

/** How long each request held a slot. The client's time includes the network's, which is what a refusal takes. */
function slotTimes(requests: LoggedRequest[]): Float64Array | undefined {
  const latencies = present(requests, ({ latencyMs }) => latencyMs);
  if (latencies.length === 0) return undefined;
  const trips = present(requests.filter(isRefusal), ({ failedAfterMs }) => failedAfterMs);
  const usual = median(latencies);
  const trip = trips.length > 0 ? Math.min(median(trips), usual / 10) : 0;
  return new Float64Array(
    requests.map(({ latencyMs, failedAfterMs }) =>
      Math.max(0.001, (latencyMs ?? failedAfterMs ?? usual) - trip),
    ),
  );
}

/** The best first. Only the best of the fixed windows is worth a search for its exact refill time. */
function rank(kinds: Kind[], attempt: (kind: Kind) => Tried[], arrivals: Arrivals): Tried[] {
  const byCost = (a: Tried, b: Tried): number => a.cost - b.cost;
  const tried = kinds.flatMap((kind) => attempt(kind)).sort(byCost);
  const fixed = tried.map(({ kind }) => kind).find((kind) => 'window' in kind && kind.window === 'fixed');
  // With one rule alone, an earlier limit has settled the refill time.
  const isOpen = kinds.some((kind) => 'window' in kind && kind.window !== 'fixed');
  if (!fixed || !('window' in fixed) || !isOpen) return tried;
  const shifted = refillTimes(arrivals, fixed.perMs).flatMap((offsetMs) => attempt({ ...fixed, offsetMs }));
  return [...tried.filter(({ kind }) => kind !== fixed), ...shifted.sort(byCost).slice(0, 1)].sort(byCost);
}

/** In nats, so that the commoner kind wins where the log cannot tell two apart. */
function oddness(kind: Kind): number {
  if (kind.key === 'concurrency') return 0.5;
  const counted = { rpm: 0, tpm: 0.25, inputTpm: 1.5, outputTpm: 2 }[kind.key];
  const window = { bucket: 0, sliding: 0.1, fixed: 3 }[kind.window];
  return counted + window + (kind.perMs < MINUTE_MS ? 2 : 0) + (kind.countRejected ? 1 : 0);
}

function rivalsAmong([best, ...others]: Tried[]): Limit[] {
  const bar = (best as Tried).threshold.cost * 1.05 + RIVALRY;
  const name = ({ kind }: Tried): string =>
    JSON.stringify({ ...kind, countRejected: undefined, offsetMs: undefined });
  const seen = new Set([name(best as Tried)]);
  return others
    .filter((each) => each.threshold.cost <= bar && !seen.has(name(each)) && seen.add(name(each)))
    .map(sized);
}

/** Quotas are round numbers, and a log's clock blurs a bucket's or a token count's edge a little. */
function sized({ kind, threshold: { least, most } }: Tried): Limit {
  const isWhole = kind.key === 'concurrency' || (kind.key === 'rpm' && kind.window !== 'bucket');
  const size = isWhole ? least : roundest(least * 0.998, Math.min(most, least * (1 + NEAR)) * 1.002);
  return { ...kind, size: Math.max(1, size) };
}
