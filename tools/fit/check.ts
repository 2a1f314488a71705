// Fits on some stretches of a log, and holds the engine's simulation of the others against what happened.

import { isMeasured, type LoggedRequest } from '../../runner/logs/log.ts';
import { SUCCEEDED } from '../../runner/logs/status-codes.ts';
import { type Interval, predictionRanks, quantileInterval, shareInterval } from './intervals.ts';
import { fitProvider, wasServedOrFailed } from './provider.ts';
import { ascending, present, quantile } from './quantiles.ts';
import { simulate } from './simulate.ts';

/** What the Vidur simulator publishes for itself. */
export const TARGET = 0.09;
const STRETCHES = 6;
const SIMULATED_REQUESTS = 10_000;
const PERCENTILES = [50, 95, 99];
const TIMES = { first_text: 'firstTextMs', latency: 'latencyMs' } as const;
export type Time = keyof typeof TIMES;

export interface IntervalEstimate extends Interval {
  value: number;
}

export type FitVerdict =
  `within ${'9%' | '2 points' | '10 points' | 'sampling error'}` | 'too few to tell' | 'miss';

export interface CheckedMetric {
  /** Such as `first_text_p95_ms` or `error_rate`. */
  metric: string;
  observed: IntervalEstimate;
  simulated: IntervalEstimate;
  /** Simulated over observed, less 1. Absent where 0 was observed. */
  error?: number;
  verdict: FitVerdict;
}

export interface Samples {
  time: Time;
  observed: Float64Array;
  simulated: Float64Array;
}

export interface FitCheck {
  /** How many requests each half has. */
  fittedOn: number;
  heldOut: number;
  comparisons: CheckedMetric[];
  samples: Samples[];
  /** What was predicted from what. Absent where stretches of the log took turns. */
  predicts?: string;
}

/** For the steady requests of a log. Gives nothing if either half has no measured request. */
export async function checkFit(requests: LoggedRequest[], seed: number): Promise<FitCheck | undefined> {
  const [fittedOn, heldOut] = halves(requests.filter(wasServedOrFailed), seed);
  if (!fittedOn.some(isMeasured) || !heldOut.some(isMeasured)) return undefined;
  const attempts = (
    await simulate({ provider: fitProvider(fittedOn), jobs: sampleOf(heldOut), seed })
  ).flat();
  return compareHeldOut(fittedOn, heldOut, attempts);
}

export function compareHeldOut(
  fittedOn: LoggedRequest[],
  heldOut: LoggedRequest[],
  attempts: LoggedRequest[],
): FitCheck {
  const served = attempts.filter(({ status }) => status === SUCCEEDED);

  const check: FitCheck = {
    fittedOn: fittedOn.length,
    heldOut: heldOut.length,
    comparisons: [],
    samples: [],
  };
  for (const time of Object.keys(TIMES) as Time[]) {
    const measuredIn = (half: LoggedRequest[]): number[] => present(half, (request) => request[TIMES[time]]);
    const [observed, simulated] = [ascending(measuredIn(heldOut)), ascending(measuredIn(served))];
    const known = measuredIn(fittedOn).length;
    if (known === 0 || observed.length === 0 || simulated.length === 0) continue;
    const samples = { time, observed, simulated };
    check.samples.push(samples);
    check.comparisons.push(
      ...PERCENTILES.map((percent) => compareTimes(samples, percent, worth(known, simulated.length))),
    );
  }
  const failed = heldOut.filter(({ status }) => status !== SUCCEEDED).length;
  check.comparisons.push(
    compareErrors(
      estimateShare(failed / heldOut.length, heldOut.length),
      estimateShare(1 - served.length / attempts.length, worth(fittedOn.length, attempts.length)),
    ),
  );
  return check;
}

/**
 * Stretches of equal counts go to the two halves in turn. Rows picked at random would give both halves the same
 * good and bad hours, and no drift could ever be a miss.
 */
function halves(requests: LoggedRequest[], seed: number): [LoggedRequest[], LoggedRequest[]] {
  const side = (index: number): number => (Math.floor((index * STRETCHES) / requests.length) + seed) % 2;
  return [requests.filter((_, index) => side(index) === 1), requests.filter((_, index) => side(index) === 0)];
}

/** The measured requests, repeated or thinned to a fixed number. Steady settings have no limit, so any times do. */
function sampleOf(requests: LoggedRequest[]): LoggedRequest[] {
  const measured = requests.filter(isMeasured);
  return Array.from({ length: SIMULATED_REQUESTS }, (_, index) => ({
    ...(measured[Math.floor((index * measured.length) / SIMULATED_REQUESTS)] as LoggedRequest),
    timeMs: index * 1000,
  }));
}

/** The size of one sample that is as uncertain as `simulated` draws from a fit to `known` requests. */
function worth(known: number, simulated: number): number {
  return Math.max(1, Math.round(1 / (1 / known + 1 / simulated)));
}

function compareTimes({ time, observed, simulated }: Samples, percent: number, n: number): CheckedMetric {
  const share = percent / 100;
  // What a sample of `n` would be, were it spread as the simulation is.
  const typical = new Float64Array(n).map((_, index) => quantile(simulated, (index + 1) / (n + 1)));
  const seen = { value: quantile(observed, share), ...quantileInterval(observed, share) };
  const made = { value: quantile(simulated, share), ...quantileInterval(typical, share) };
  const [lowRank, highRank] = predictionRanks(n, observed.length, share);
  const isAbove = seen.value > made.value;
  const bound = typical[(isAbove ? highRank : lowRank) - 1];
  const isChance = bound === undefined ? undefined : isAbove ? seen.value <= bound : seen.value >= bound;
  return compared(`${time}_p${percent}_ms`, seen, made, isChance);
}

function estimateShare(value: number, n: number): Required<IntervalEstimate> {
  return { value, ...shareInterval(value, n) };
}

/** By Newcombe's interval for the difference of two shares. */
function compareErrors(
  observed: Required<IntervalEstimate>,
  simulated: Required<IntervalEstimate>,
): CheckedMetric {
  const [less, more] = observed.value < simulated.value ? [observed, simulated] : [simulated, observed];
  const reach = Math.hypot(less.high - less.value, more.value - more.low);
  return compared('error_rate', observed, simulated, more.value - less.value <= reach);
}

/** `isChance` is absent where the samples are too small for any gap on that side to be a miss. */
function compared(
  metric: string,
  observed: IntervalEstimate,
  simulated: IntervalEstimate,
  isChance: boolean | undefined,
): CheckedMetric {
  const error = observed.value > 0 ? simulated.value / observed.value - 1 : undefined;
  const beyondTarget =
    isChance === undefined ? 'too few to tell' : isChance ? 'within sampling error' : 'miss';
  const verdict =
    Math.abs(simulated.value - observed.value) <= TARGET * observed.value ? 'within 9%' : beyondTarget;
  return { metric, observed, simulated, error, verdict };
}
