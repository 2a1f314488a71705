// What in a log makes its fit less than it seems.

import { formatNumber, formatShare } from '../../engine/results/format.ts';
import { isMeasured, type LoggedRequest } from '../../runner/logs/log.ts';
import { CANCELLED, RATE_LIMITED, SUCCEEDED, UNKNOWN_FAILURE } from '../../runner/logs/status-codes.ts';
import { ASSUMED_TOKENS, outputOf, wasServedOrFailed } from './provider.ts';
import { ascending, present, quantile } from './quantiles.ts';

/** Ten requests beyond the p95. */
const ENOUGH_REQUESTS = 200;
/** A spell must at least double the odds that the next request is hit too, by more than chance would. */
const SPELL = { ratio: 2, deviations: 3.5, pairs: 4 };

export function warningsAbout(requests: LoggedRequest[]): string[] {
  return [...shortness(requests), ...endings(requests), ...gaps(requests), ...spells(requests)];
}

const some = (count: number, all: unknown[]): string =>
  `${formatNumber(count)} of ${formatNumber(all.length)} requests`;

function* shortness(requests: LoggedRequest[]): Generator<string> {
  const measured = requests.filter(isMeasured).length;
  if (measured >= ENOUGH_REQUESTS) return;
  yield `The log is too short to tell the tail: it has times for ${measured}, and a p95 needs about ${ENOUGH_REQUESTS} requests, a p99 ${formatNumber(5 * ENOUGH_REQUESTS)}. The mock draws no delay longer than the longest among them.`;
}

function* endings(requests: LoggedRequest[]): Generator<string> {
  const [limited = 0, cancelled = 0, unknown = 0] = [RATE_LIMITED, CANCELLED, UNKNOWN_FAILURE].map(
    (ending) => requests.filter(({ status }) => status === ending).length,
  );
  if (limited > 0) {
    yield `${some(limited, requests)} got 429. That is a limit, not a random fault, so the mock and the check leave it out. Set the provider's limits or concurrency from your quota.`;
  }
  if (cancelled > 0) {
    yield `${some(cancelled, requests)} were cancelled by the client, and are left out of the times and the error rate. If they were the slow ones, the real tail is longer.`;
  }
  if (unknown > 0) yield `${some(unknown, requests)} failed with no HTTP status, and are fitted as 500.`;
}

function* gaps(requests: LoggedRequest[]): Generator<string> {
  const served = requests.filter(({ status }) => status === SUCCEEDED);
  const [noFirst = 0, noEnd = 0] = (['firstTextMs', 'latencyMs'] as const).map(
    (time) => served.filter((request) => request[time] === undefined).length,
  );
  if (noFirst === served.length) {
    yield 'The log has no time to the first token, so firstTokenDelay is inferred from latencies. Do not choose a firstEvent or idle timeout from it.';
  } else if (noFirst > 0)
    yield `${some(noFirst, served)} that succeeded were not streamed or have no first token's time, and are left out of the fit.`;
  if (noEnd === served.length) yield 'The log has no latencies, so tokenDelay is 0ms. Set it yourself.';
  else if (noEnd > 0)
    yield `${some(noEnd, served)} that succeeded have no latency, and are left out of tokenDelay.`;
  if (requests[0]?.outputTokens === undefined) {
    yield `The log has no known column of output tokens, so every answer is taken to have ${ASSUMED_TOKENS.outputTokens}. Costs and token limits will be wrong.`;
  }
}

function* spells(requests: LoggedRequest[]): Generator<string> {
  const slow = (of: (request: LoggedRequest) => number | undefined): boolean[] => {
    const values = present(requests, of);
    const sorted = ascending(values);
    // Where all are nearly as fast, the slowest tenth is not slow.
    const bar = Math.max(quantile(sorted, 0.9), 1.25 * quantile(sorted, 0.5));
    return values.map((value) => value > bar);
  };
  const kinds = {
    'Slow first tokens': slow(({ firstTextMs }) => firstTextMs),
    'Slow answers': slow(
      (request) =>
        request.latencyMs &&
        (request.latencyMs - (request.firstTextMs ?? 0)) / Math.max(1, outputOf(request)),
    ),
    Failures: requests.filter(wasServedOrFailed).map(({ status }) => status !== SUCCEEDED),
  };
  for (const [kind, hits] of Object.entries(kinds)) {
    const count = hits.filter(Boolean).length;
    const pairs = hits.filter((hit, index) => hit && hits[index + 1]).length;
    const expected = (count * (count - 1)) / hits.length;
    const least = Math.max(
      SPELL.pairs,
      SPELL.ratio * expected,
      expected + SPELL.deviations * Math.sqrt(expected),
    );
    if (!(pairs >= least)) continue;
    const rule = kind === 'Failures' ? 'status: 503' : 'slow: 4';
    yield `${kind} come in spells: ${formatShare(pairs / count)} are followed by another, against ${formatShare(count / hits.length)} by chance. The mock draws each request alone, so a retry will look better than it is. Add a fault such as { ${rule}, from: 1m, until: 2m }.`;
  }
}
