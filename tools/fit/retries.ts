// The retry policy that comes closest to how a log's client behaved.

import { mean, mode } from 'simple-statistics';
import { type BackoffOptions, backoffMs } from '../../lib/client/backoff.ts';
import { combine } from '../../lib/client/policies/retry.ts';
import { amountsOf, RateLimits } from '../../lib/limits/rate-limits.ts';
import { parseDuration } from '../../lib/time/duration.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { CANCELLED, RATE_LIMITED, SUCCEEDED } from '../../runner/logs/status-codes.ts';
import { lastAttempt } from './jobs.ts';
import type { Model } from './model.ts';
import { spellTime } from './quantiles.ts';
import { inputOf, outputOf } from './times.ts';

export interface LoggedClient {
  /** As a scenario spells it. With no `retry` if the client never retried. */
  arm: { retry?: Record<string, string | number> };
  /** What the provider's 429s must have asked for, if the client's waits show it. */
  retryAfter?: string;
  finding: string;
}

interface Wait {
  ms: number;
  /** The retry that followed it, from 0. */
  nth: number;
  /** Only after a 429: how long it was until the limit had room. */
  untilRoomMs?: number;
  /** So that the short first waits count as much as the long later ones. */
  weight: number;
}

interface Policy extends BackoffOptions {
  retryAfter: 'ignore' | 'floor' | 'add' | 'replace';
  askedMs: number | 'exact';
}

const MAX_ATTEMPTS = 1000;
const SAMPLE = 160;
const DRAWS = [0.05, 0.25, 0.5, 0.75, 0.95];
const ROUND_MS = [10, 100, 1000, 10_000].flatMap((unit) =>
  [1, 1.2, 1.5, 2, 2.5, 3, 4, 4.5, 5, 6, 8].map((digits) => digits * unit),
);
/** The default comes first, and so stands where the waits never reach a cap. */
const CAPS_MS = [20_000, 120_000, 60_000, 30_000, 16_000, 10_000, 8000, 5000, 4000, 2000, 1000];
const ASKED_MS = [1000, 2000, 3000, 5000, 10_000, 15_000, 20_000, 30_000, 60_000];
const BACKOFFS = ['constant', 'exponential', 'full-jitter', 'equal-jitter'] as const;

const isTransient = (status: number): boolean =>
  status !== SUCCEEDED &&
  status !== CANCELLED &&
  (status < 400 || status >= 500 || [408, RATE_LIMITED].includes(status));

/** For a log that tells its jobs apart. Gives nothing where no request failed in a way that a client would retry. */
export function fitClient(
  jobs: LoggedRequest[][],
  requests: LoggedRequest[],
  model?: Model,
): LoggedClient | undefined {
  const retried = jobs.filter((job) => job.length > 1);
  const givenUp = jobs.filter((job) => isTransient(lastAttempt(job).status));
  if (retried.length === 0)
    return givenUp.length > 0
      ? { arm: {}, finding: 'The arm "logged" does not retry, like the log\'s client.' }
      : undefined;

  const most = retried.reduce((longest, job) => Math.max(longest, job.length), 0);
  // The log's end cuts some jobs short, and a deadline others, so a count must be common to be the client's own.
  const usual = givenUp.length > 0 ? mode(givenUp.map((job) => job.length)) : 0;
  const isUsual = jobs.filter((job) => job.length > usual).length < 0.1 * givenUp.length;
  const attempts = Math.min(MAX_ATTEMPTS, isUsual && usual > 1 ? usual : most);
  const count = givenUp.some((job) => job.length >= attempts)
    ? `${attempts} attempts`
    : `${attempts} attempts, the most that any job needed`;
  if (requests[0]?.timeMs === undefined)
    return {
      arm: { retry: { attempts } },
      finding: `The arm "logged" makes ${count}. The log does not show its waits.`,
    };

  const { backoff, base, cap, retryAfter, askedMs } = fitWaits(
    waitsIn(retried, model && timesUntilRoom(requests, model)),
  );
  const asked = askedMs === 'exact' ? askedMs : spellTime(askedMs);
  const header = askedMs === 'exact' ? 'an exact Retry-After' : `a Retry-After of ${asked}`;
  const retry = { attempts, backoff, base: spellTime(base), cap: spellTime(cap), retryAfter };
  return {
    arm: { retry },
    ...(retryAfter !== 'ignore' && { retryAfter: asked }),
    finding: `The arm "logged" retries like the log's client: ${count}, ${backoff} backoff from ${retry.base}${retryAfter === 'ignore' ? '' : `, and ${header}`}.`,
  };
}

/** What an exact Retry-After would have said to each refusal, under the limits that were found. */
function timesUntilRoom(
  requests: LoggedRequest[],
  { settings, startMs }: Model,
): Map<LoggedRequest, number> | undefined {
  if (!settings.limits) return undefined;
  const { per, ...stated } = settings.limits;
  const limits = new RateLimits({ ...stated, per: per ? parseDuration(per) : undefined, charge: 'used' });
  const times = new Map<LoggedRequest, number>();
  for (const request of requests) {
    const [now, demand] = [
      startMs + (request.timeMs as number),
      amountsOf(inputOf(request), outputOf(request)),
    ];
    if (request.status === SUCCEEDED) limits.take(demand, now);
    if (request.status !== RATE_LIMITED) continue;
    if (stated.countRejected) limits.takeRequest(now);
    times.set(request, Math.min(60_000, limits.waitFor(demand, now)));
  }
  return times;
}

function waitsIn(retried: LoggedRequest[][], untilRoom: Map<LoggedRequest, number> | undefined): Wait[] {
  const all = retried.flatMap((job) =>
    job.slice(1).map(({ timeMs = 0 }, nth) => {
      const failed = job[nth] as LoggedRequest;
      const ms = Math.max(0, timeMs - (failed.timeMs as number) - (failed.failedAfterMs ?? 0));
      return {
        ms,
        nth,
        untilRoomMs: failed.status === RATE_LIMITED ? (untilRoom?.get(failed) ?? 0) : undefined,
      };
    }),
  );
  const size = Math.min(SAMPLE, all.length);
  const sample = Array.from({ length: size }, (_, at) => all[Math.floor((at * all.length) / size)] as Wait);
  const usual = (nth: number): number => mean(sample.filter((wait) => wait.nth === nth).map(({ ms }) => ms));
  return sample.map((wait) => ({ ...wait, weight: 1 / (50 + usual(wait.nth)) }));
}

/** By the pinball loss, which is least where a policy's quantiles are those of the waits. */
function fitWaits(waits: Wait[]): Policy {
  const loss = (policy: Policy): number => {
    const { retryAfter, askedMs } = policy;
    let total = 0;
    for (const draw of DRAWS) {
      const random = (): number => draw;
      for (const { ms, nth, untilRoomMs, weight } of waits) {
        const backoff = backoffMs(policy, nth, policy.base, random);
        const asked = untilRoomMs === undefined || askedMs === 'exact' ? untilRoomMs : askedMs;
        const off = ms - combine(retryAfter, backoff, asked);
        total += weight * off * (off > 0 ? draw : draw - 1);
      }
    }
    // A Retry-After is not in the log, so it is assumed only where it clearly helps.
    return retryAfter === 'ignore' ? total : 1.1 * total + 0.01;
  };
  const best = (policies: Policy[]): Policy => {
    const losses = policies.map(loss);
    return policies[losses.indexOf(Math.min(...losses))] as Policy;
  };
  const headers: Pick<Policy, 'retryAfter' | 'askedMs'>[] = [{ retryAfter: 'ignore', askedMs: 0 }];
  for (const askedMs of [...ASKED_MS, 'exact' as const])
    for (const retryAfter of ['add', 'floor', 'replace'] as const) headers.push({ retryAfter, askedMs });

  return best(
    headers.flatMap((header) =>
      BACKOFFS.map((backoff) => {
        let policy: Policy = { ...header, backoff, base: 0, cap: Math.max(...CAPS_MS) };
        policy = best(ROUND_MS.map((base) => ({ ...policy, base })));
        policy = best(CAPS_MS.map((cap) => ({ ...policy, cap })));
        const near = ROUND_MS.filter((base) => base >= policy.base && base <= 4 * policy.base);
        return best(near.map((base) => ({ ...policy, base })));
      }),
    ),
  );
}
