// The kinds of limit that a log can be tested for, and each request's level under them.

import { median } from 'simple-statistics';
import type { RateKey } from '../../../lib/limits/rate-limits.ts';
import { MINUTE_MS } from '../../../lib/limits/rate-window.ts';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import { RATE_LIMITED, SUCCEEDED } from '../../../runner/logs/status-codes.ts';
import { present } from '../quantiles.ts';
import { type Admissions, concurrencyLevels, type RateRule, rateLevels, refillTimes } from './levels.ts';

export type Kind = { key: 'concurrency' } | ({ key: RateKey } & RateRule);
export type Limit = Kind & { size: number };

export interface Kinds {
  arrivals: Admissions;
  /** Those that the log can test, and that a scenario can state beside the limits already found. */
  beside(found: Limit[]): Kind[];
  levelsOf(kind: Kind): Float64Array;
}

export interface LogQuality {
  /** How coarse the log's stamps are, or 0. */
  stampMs: number;
  /** Whether the log begins with the limit already spent. */
  beginsInStorm: boolean;
}

const PERIODS_MS = [MINUTE_MS, 10_000, 1000];
const NEARLY_EMPTY = [0, 0.2, 0.4, 0.6, 0.8, 1, 1.2];
/** A period must be this many stamps long, or the log cannot say which requests shared one. */
const MIN_STAMPS = 20;

export const isRefusal = ({ status }: LoggedRequest): boolean => status === RATE_LIMITED;

export function kindsFor(requests: LoggedRequest[], { stampMs, beginsInStorm }: LogQuality): Kinds {
  const column = (value: (request: LoggedRequest) => number): Float64Array =>
    new Float64Array(requests.map(value));
  const arrivals = {
    timesMs: column(({ timeMs }) => timeMs as number),
    isRefused: new Uint8Array(column((request) => Number(isRefusal(request)))),
  };
  // A refusal seldom has token counts, but the attempt that was served in the end has.
  const served = new Map<number, LoggedRequest>();
  for (const request of requests)
    if (request.attempt > 1 && request.status === SUCCEEDED) served.set(request.job, request);
  const [input, output] = (['inputTokens', 'outputTokens'] as const).map((count) =>
    requests[0]?.[count] === undefined
      ? undefined
      : column((request) => (served.get(request.job) ?? request)[count] ?? 0),
  );
  const amounts: Record<RateKey, Float64Array | undefined> = {
    rpm: column(() => 1),
    tpm: input && output && input.map((tokens, at) => tokens + (output[at] as number)),
    inputTpm: input,
    outputTpm: output,
  };
  const heldMs = slotTimes(requests, stampMs);
  const rules = PERIODS_MS.filter((perMs) => perMs >= MIN_STAMPS * stampMs).flatMap((perMs): RateRule[] => [
    { window: 'bucket', perMs },
    ...(beginsInStorm && perMs === MINUTE_MS ? NEARLY_EMPTY : []).map((startsWith) => ({
      window: 'bucket' as const,
      perMs,
      startsWith,
    })),
    { window: 'sliding', perMs },
    { window: 'fixed', perMs, offsetMs: refillTimes(arrivals, perMs)[0] },
  ]);
  return {
    arrivals,
    beside(found) {
      // A provider's limits share one kind of window.
      const shared = found.find((limit) => limit.key !== 'concurrency');
      const open = shared
        ? [{ window: shared.window, perMs: shared.perMs, offsetMs: shared.offsetMs }]
        : rules;
      const rates = open.flatMap((rule): Kind[] => [
        ...(Object.keys(amounts) as RateKey[]).filter((key) => amounts[key]).map((key) => ({ key, ...rule })),
        // What refusals drain from a bucket turns on the exact gaps between them.
        ...(rule.window === 'bucket' && stampMs > 0
          ? []
          : [{ key: 'rpm' as const, ...rule, countRejected: true }]),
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

/** How long each request held a slot. The client's time includes the network's, which is what a refusal takes. */
function slotTimes(requests: LoggedRequest[], stampMs: number): Float64Array | undefined {
  const latencies = present(requests, ({ latencyMs }) => latencyMs);
  const usual = latencies.length > 0 ? median(latencies) : 0;
  if (usual <= 2 * stampMs) return undefined;
  const trips = present(requests.filter(isRefusal), ({ failedAfterMs }) => failedAfterMs);
  const trip = trips.length > 0 ? Math.min(median(trips), usual / 10) : 0;
  return new Float64Array(
    requests.map(({ latencyMs, failedAfterMs }) =>
      Math.max(0.001, (latencyMs ?? failedAfterMs ?? usual) - trip),
    ),
  );
}

/** In nats, so that the commoner kind wins where the log cannot tell two apart. */
export function oddness(kind: Kind): number {
  if (kind.key === 'concurrency') return 0.5;
  const counted = { rpm: 0, tpm: 0.25, inputTpm: 1.5, outputTpm: 2 }[kind.key];
  const window = { bucket: 0, sliding: 0.1, fixed: 3 }[kind.window];
  return counted + window + (kind.perMs < MINUTE_MS ? 2 : 0) + (kind.countRejected ? 1 : 0);
}
