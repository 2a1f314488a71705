// What in a log makes its fit less than it seems.

import { formatNumber } from '../../engine/results/format.ts';
import { isMeasured, type LoggedRequest } from '../../runner/logs/log.ts';
import { CANCELLED, RATE_LIMITED, SUCCEEDED, UNKNOWN_FAILURE } from '../../runner/logs/status-codes.ts';
import { ASSUMED_TOKENS } from './times.ts';

/** Ten requests beyond the p95. */
const ENOUGH_REQUESTS = 200;

export function warningsAbout(requests: LoggedRequest[]): string[] {
  return [...shortness(requests), ...endings(requests), ...gaps(requests)];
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
  if (limited > 0 && requests[0]?.timeMs === undefined) {
    yield `${some(limited, requests)} got 429. With no timestamps the limit cannot be found, so the mock and the check leave it out. Set the provider's limits or concurrency from your quota.`;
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
    yield 'The log has no time to the first token, so firstTokenDelay is inferred from latencies. Do not choose a firstText or idle timeout from it.';
  } else if (noFirst > 0)
    yield `${some(noFirst, served)} that succeeded were not streamed or have no first token's time, and are left out of the fit.`;
  if (noEnd === served.length) yield 'The log has no latencies, so tokenDelay is 0ms. Set it yourself.';
  else if (noEnd > 0)
    yield `${some(noEnd, served)} that succeeded have no latency, and are left out of tokenDelay.`;
  if (requests[0]?.outputTokens === undefined) {
    yield `The log has no known column of output tokens, so every answer is taken to have ${ASSUMED_TOKENS.outputTokens}. Costs and token limits will be wrong.`;
  }
}
