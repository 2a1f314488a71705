// How long the provider takes before the first token and for each one after. `docs/fit.md` gives the method.

import type { LoggedRequest } from '../../runner/logs/log.ts';
import { quantileInterval } from './intervals.ts';
import {
  ascending,
  present,
  quantile,
  type Spelled,
  spellQuantiles,
  spellTime,
  weighted,
} from './quantiles.ts';

/** As a scenario spells them. */
export interface FittedTimes {
  firstTokenDelay: Spelled<string>;
  inputTokenDelay?: string;
  tokenDelay: Spelled<string>;
}

/** For a log that counts no tokens. Any numbers would give the same times, so long as the workload has them too. */
export const ASSUMED_TOKENS = { inputTokens: 500, outputTokens: 100 };

export const inputOf = (request: LoggedRequest): number => request.inputTokens ?? ASSUMED_TOKENS.inputTokens;
/** With the reasoning. */
export const outputOf = (request: LoggedRequest): number =>
  request.outputTokens ?? ASSUMED_TOKENS.outputTokens;
export const reasoningOf = (request: LoggedRequest): number =>
  Math.min(request.reasoningTokens ?? 0, Math.max(0, outputOf(request) - 1));
export const textOf = (request: LoggedRequest): number => outputOf(request) - reasoningOf(request);

/** The time for each token of text after the first. */
export function paceOf(request: LoggedRequest): number | undefined {
  const { firstTextMs, latencyMs } = request;
  if (firstTextMs === undefined || latencyMs === undefined || textOf(request) < 2) return undefined;
  return Math.max(0, latencyMs - firstTextMs) / (textOf(request) - 1);
}

/**
 * Where reasoning is streamed, a log's first token is the first thought, and comes too soon for all the reasoning
 * to lie before it. The first text is then put where the reasoning must have ended.
 */
export function withFirstText(requests: LoggedRequest[]): LoggedRequest[] {
  const room = present(requests, (request) => {
    const reasoningMs = reasoningOf(request) * (paceOf(request) ?? 0);
    return reasoningMs > 0 ? (request.firstTextMs as number) / reasoningMs : undefined;
  });
  if (room.length === 0 || quantile(ascending(room), 0.5) >= 0.5) return requests;
  return requests.map((request) => {
    const { firstTextMs, latencyMs } = request;
    if (firstTextMs === undefined || latencyMs === undefined) return request;
    const share = Math.min(1, reasoningOf(request) / Math.max(1, outputOf(request) - 1));
    return { ...request, firstTextMs: firstTextMs + share * (latencyMs - firstTextMs) };
  });
}

export function fitTimes(requests: LoggedRequest[]): FittedTimes {
  const streamed = requests.filter(({ firstTextMs }) => firstTextMs !== undefined);
  const ended = requests.filter(({ latencyMs }) => latencyMs !== undefined);
  return streamed.length > 0 ? fromStreams(streamed, ended) : fromLatencies(ended);
}

function fromStreams(streamed: LoggedRequest[], ended: LoggedRequest[]): FittedTimes {
  const usualFirst = quantile(ascending(streamed.map(({ firstTextMs }) => firstTextMs as number)), 0.5);
  const long = ended.filter((request) => textOf(request) > 1);
  const timed = long.filter(({ firstTextMs }) => firstTextMs !== undefined);
  const pace = fitPace(
    timed.length > 0 ? timed : long,
    ({ firstTextMs }) => firstTextMs ?? usualFirst,
    (request) => textOf(request) - 1,
  );
  // The mock waits one `tokenDelay` for the first token too.
  const leads = streamed.map((request) => Math.max(0, beforeReasoning(request, pace.median) - pace.median));
  const perInput = promptSlope(streamed, leads);
  const rest = ascending(
    streamed.map((request, index) => Math.max(0, (leads[index] as number) - perInput * inputOf(request))),
  );
  return {
    firstTokenDelay: spellQuantiles(rest.length, (share) => quantile(rest, share), spellTime),
    ...(perInput > 0 && { inputTokenDelay: spellTime(perInput) }),
    tokenDelay: pace.tokenDelay,
  };
}

/** The wait for the first text, less the reasoning in it, which goes at the pace of the text. */
function beforeReasoning(request: LoggedRequest, usualPace: number): number {
  return (request.firstTextMs as number) - reasoningOf(request) * (paceOf(request) ?? usualPace);
}

/** Longer prompts often get more reasoning, so whatever still grows with the reasoning is set aside first. */
function promptSlope(requests: LoggedRequest[], leads: number[]): number {
  const thoughts = requests.map(reasoningOf);
  const perThought = thoughts.some(Boolean) ? slopeOf(thoughts, leads, 0.5) : 0;
  return slopeOf(
    requests.map(inputOf),
    leads.map((lead, index) => Math.max(0, lead - perThought * (thoughts[index] as number))),
  );
}

/** With no first token measured, the wait before it is what the line through the latencies leaves at 0 tokens. */
function fromLatencies(ended: LoggedRequest[]): FittedTimes {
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
  return { firstTokenDelay: spellTime(lead), tokenDelay: fitPace(answered, () => lead, outputOf).tokenDelay };
}

/** The time a token, for the `tokensOf` that were made after `from`. Long answers count for more, as in latency. */
function fitPace(
  requests: LoggedRequest[],
  from: (request: LoggedRequest) => number,
  tokensOf: (request: LoggedRequest) => number,
): { tokenDelay: Spelled<string>; median: number } {
  if (requests.length === 0) return { tokenDelay: '0ms', median: 0 };
  const tokens = requests.map(tokensOf);
  const paces = requests.map(
    (request, index) =>
      Math.max(0, (request.latencyMs as number) - from(request)) / (tokens[index] as number),
  );
  const paceAt = weighted(paces, tokens);
  return { tokenDelay: spellQuantiles(paces.length, paceAt, spellTime), median: paceAt(0.5) };
}

/** More requests than this would not move the line through their middle. */
const USUAL_FROM = 20_000;

export type Meter = (request: LoggedRequest) => number | undefined;

/** A request's wait for the first text, as a multiple of what is usual for its prompt and its reasoning. */
export function leadMeter(requests: LoggedRequest[]): Meter {
  const reasons = requests.some(reasoningOf);
  const paces = reasons ? ascending(present(requests, paceOf)) : [];
  const usualPace = paces.length > 0 ? quantile(paces as Float64Array, 0.5) : 0;
  const reasoningMs = (request: LoggedRequest): number =>
    reasoningOf(request) * (paceOf(request) ?? usualPace);
  const streamed = requests.filter(({ firstTextMs }) => firstTextMs !== undefined);
  const usual = usualTime(
    streamed.map(inputOf),
    streamed.map((request) => Math.max(0, beforeReasoning(request, usualPace))),
  );
  return (request) =>
    request.firstTextMs && request.firstTextMs / (usual(inputOf(request)) + reasoningMs(request));
}

/** A request's latency, as a multiple of what is usual for the length of its answer. */
export function timeMeter(requests: LoggedRequest[]): Meter {
  const ended = requests.filter(({ latencyMs }) => latencyMs !== undefined);
  const usual = usualTime(
    ended.map(outputOf),
    ended.map(({ latencyMs }) => latencyMs as number),
  );
  return (request) => request.latencyMs && request.latencyMs / usual(outputOf(request));
}

/** The line through the middle of the times. It stays above 0 for the shortest requests. */
function usualTime(allTokens: number[], all: number[]): (count: number) => number {
  const stride = Math.ceil(all.length / USUAL_FROM);
  const [tokens, times] = [allTokens, all].map((values) =>
    values.filter((_, index) => index % stride === 0),
  ) as [number[], number[]];
  const slope = slopeOf(tokens, times, 0.5);
  const base = quantile(ascending(times.map((time, index) => time - slope * (tokens[index] as number))), 0.5);
  const least = Math.max(1, quantile(ascending(times), 0.01));
  return (count) => Math.max(least, base + slope * count);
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
