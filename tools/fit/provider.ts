// The mock's settings, and those that come closest to a log's steady requests. `docs/fit.md` gives the method.

import type { RateKey } from '../../lib/limits/rate-limits.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { CANCELLED, SUCCEEDED, UNKNOWN_FAILURE, UNREACHED } from '../../runner/logs/status-codes.ts';
import { type FittedTimes, fitTimes } from './times.ts';

export type FailureRule = { status: number } | { connection: 'reset' };
export type SlownessRule = { slow: number; only?: 'firstToken' | 'tokens' };
export type FittedFault = (FailureRule | SlownessRule) & {
  rate?: number;
  from?: string;
  until?: string;
  every?: string;
  lasting?: string;
};

/** As a scenario spells it. */
export interface FittedProvider extends FittedTimes {
  like?: string;
  concurrency?: number;
  queue?: { max?: number; timeout?: string; status?: number };
  batching?: { perRequest?: string; perInputToken?: string; memory?: number };
  limits?: { [Key in RateKey]?: number } & {
    window: 'bucket' | 'fixed' | 'sliding';
    per?: string;
    countRejected?: boolean;
  };
  retryAfter?: string;
  faults?: FittedFault[];
}

export function fitProvider(requests: LoggedRequest[]): FittedProvider {
  const faults = steadyFaults(requests);
  return { ...fitTimes(requests), ...(faults.length > 0 && { faults }) };
}

/** A cancellation comes from the client, so it tells nothing of the provider's faults. */
export function wasServedOrFailed({ status }: LoggedRequest): boolean {
  return status !== CANCELLED;
}

/** A request that never reached the provider is, to a client, a connection that broke before any answer. */
export function failureOf(status: number): FailureRule {
  if (status === UNREACHED) return { connection: 'reset' };
  return { status: status === UNKNOWN_FAILURE ? 500 : status };
}

function steadyFaults(requests: LoggedRequest[]): FittedFault[] {
  const exposed = requests.filter(wasServedOrFailed);
  const counts = new Map<number, number>();
  for (const { status } of exposed) {
    const given = status === UNKNOWN_FAILURE ? 500 : status;
    if (status !== SUCCEEDED) counts.set(given, (counts.get(given) ?? 0) + 1);
  }
  // A rule sees only the requests that the rules before it let through.
  let left = exposed.length;
  return [...counts]
    .sort(([a], [b]) => a - b)
    .map(([status, count]) => {
      const rate = Number((count / left).toPrecision(3));
      left -= count;
      return { ...failureOf(status), rate };
    });
}
