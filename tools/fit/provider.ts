// The mock's settings that come closest to a log's requests. `docs/fit.md` gives the method.

import type { LoggedRequest } from '../../runner/logs/log.ts';
import { CANCELLED, RATE_LIMITED, SUCCEEDED, UNKNOWN_FAILURE } from '../../runner/logs/status-codes.ts';
import { quantileInterval } from './intervals.ts';
import { ascending, quantile, type Spelled, spellQuantiles, spellTime, weighted } from './quantiles.ts';

/** As a scenario spells it. */
export interface FittedProvider {
  firstTokenDelay: Spelled<string>;
  inputTokenDelay?: string;
  tokenDelay: Spelled<string>;
  faults?: { status: number; rate: number }[];
}

/** For a log that counts no tokens. Any numbers would give the same times, so long as the workload has them too. */
export const ASSUMED_TOKENS = { inputTokens: 500, outputTokens: 100 };

export const inputOf = (request: LoggedRequest): number => request.inputTokens ?? ASSUMED_TOKENS.inputTokens;
export const outputOf = (request: LoggedRequest): number =>
  request.outputTokens ?? ASSUMED_TOKENS.outputTokens;

/** Whether it could have met a random fault. A 429 comes from a limit, and a cancellation from the client. */
export function wasServedOrFailed({ status }: LoggedRequest): boolean {
  return status !== RATE_LIMITED && status !== CANCELLED;
}

export function fitProvider(requests: LoggedRequest[]): FittedProvider {
  const streamed = requests.filter(({ firstTextMs }) => firstTextMs !== undefined);
  const ended = requests.filter(({ latencyMs }) => latencyMs !== undefined);
  const faults = faultsOf(requests);
  return {
    ...(streamed.length > 0 ? fromStreams(streamed, ended) : fromLatencies(ended)),
    ...(faults.length > 0 && { faults }),
  };
}

function fromStreams(streamed: LoggedRequest[], ended: LoggedRequest[]): FittedProvider {
  const firsts = streamed.map(({ firstTextMs }) => firstTextMs as number);
  const usualFirst = quantile(ascending(firsts), 0.5);
  const long = ended.filter((request) => outputOf(request) > 1);
  const timed = long.filter(({ firstTextMs }) => firstTextMs !== undefined);
  const pace = paceOf(timed.length > 0 ? timed : long, ({ firstTextMs }) => firstTextMs ?? usualFirst, 1);
  // The mock waits one `tokenDelay` for the first token too.
  const leads = firsts.map((first) => Math.max(0, first - pace.median));
  const perInput = slopeOf(streamed.map(inputOf), leads);
  const rest = ascending(
    streamed.map((request, index) => Math.max(0, (leads[index] as number) - perInput * inputOf(request))),
  );
  return {
    firstTokenDelay: spellQuantiles(rest.length, (share) => quantile(rest, share), spellTime),
    ...(perInput > 0 && { inputTokenDelay: spellTime(perInput) }),
    tokenDelay: pace.tokenDelay,
  };
}

/** With no first token measured, the wait before it is what the line through the latencies leaves at 0 tokens. */
function fromLatencies(ended: LoggedRequest[]): FittedProvider {
  const latencies = ended.map(({ latencyMs }) => latencyMs as number);
  const perToken = slopeOf(ended.map(outputOf), latencies, 0.5);
  const leads = ascending(
    ended.map((request, index) => (latencies[index] as number) - perToken * outputOf(request)),
  );
  const answered = ended.filter((request) => outputOf(request) > 0);
  // Where length explains nothing, all of the time is that wait.
  if (perToken === 0)
    return {
      firstTokenDelay: spellQuantiles(leads.length, (share) => quantile(leads, share), spellTime),
      tokenDelay: '0ms',
    };
  const lead = Math.max(0, Math.min(quantile(leads, 0.5), quantile(ascending(latencies), 0.01)));
  return { firstTokenDelay: spellTime(lead), tokenDelay: paceOf(answered, () => lead, 0).tokenDelay };
}

/** The time a token, after `madeBy` of them were made at `from`. Long answers count for more, as they do in latency. */
function paceOf(
  requests: LoggedRequest[],
  from: (request: LoggedRequest) => number,
  madeBy: number,
): { tokenDelay: Spelled<string>; median: number } {
  if (requests.length === 0) return { tokenDelay: '0ms', median: 0 };
  const tokens = requests.map((request) => outputOf(request) - madeBy);
  const paces = requests.map(
    (request, index) =>
      Math.max(0, (request.latencyMs as number) - from(request)) / (tokens[index] as number),
  );
  const paceAt = weighted(paces, tokens);
  return { tokenDelay: spellQuantiles(paces.length, paceAt, spellTime), median: paceAt(0.5) };
}

/**
 * Tukey's resistant slope, through the medians of the outer thirds, or 0 if their intervals overlap.
 * It is kept so low that at most `overshoot` of the times are less than their tokens alone would take.
 */
function slopeOf(tokens: number[], times: number[], overshoot = 0.01): number {
  const sorted = ascending(tokens);
  const [few, many] = [quantile(sorted, 1 / 3), quantile(sorted, 2 / 3)];
  const third = (holds: (count: number) => boolean): Float64Array[] =>
    [tokens, times].map((values) => ascending(values.filter((_, index) => holds(tokens[index] as number))));
  const [shortTokens, shortTimes] = third((count) => count <= few) as [Float64Array, Float64Array];
  const [longTokens, longTimes] = third((count) => count >= many && count > few) as [
    Float64Array,
    Float64Array,
  ];
  const [{ high }, { low }] = [quantileInterval(shortTimes, 0.5), quantileInterval(longTimes, 0.5)];
  if (low === undefined || high === undefined || low <= high) return 0;
  const rise = quantile(longTimes, 0.5) - quantile(shortTimes, 0.5);
  const run = quantile(longTokens, 0.5) - quantile(shortTokens, 0.5);
  const ratios = ascending(times.map((time, index) => time / Math.max(1, tokens[index] as number)));
  return Math.min(rise / run, quantile(ratios, overshoot));
}

function faultsOf(requests: LoggedRequest[]): NonNullable<FittedProvider['faults']> {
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
      return { status, rate };
    });
}
