// Fits on half of the requests, and holds the engine's simulation of the other half against what happened.

import { shuffle } from 'simple-statistics';
import type { AttemptFields } from '../../engine/run/attempt-log.ts';
import { NO_FILES } from '../../engine/scenario/loader.ts';
import { type Cell, planOf } from '../../engine/scenario/plan.ts';
import { sourceOf } from '../../engine/scenario/source.ts';
import { Streams } from '../../lib/time/random.ts';
import { isMeasured, type LoggedRequest } from '../../runner/logs/log.ts';
import { SUCCEEDED } from '../../runner/logs/status-codes.ts';
import { runOnClock } from '../../runner/stages/choose.ts';
import { type Interval, predictionRanks, quantileInterval, shareInterval } from './intervals.ts';
import { type FittedProvider, fitProvider, inputOf, outputOf, wasServedOrFailed } from './provider.ts';
import { ascending, present, quantile } from './quantiles.ts';

/** What the Vidur simulator publishes for itself. */
const TARGET = 0.09;
const SIMULATED_REQUESTS = 10_000;
const PERCENTILES = [50, 95, 99];
const TIMES = { first_text: 'firstTextMs', latency: 'latencyMs' } as const;
export type Time = keyof typeof TIMES;

export interface IntervalEstimate extends Interval {
  value: number;
}

export interface CheckedMetric {
  /** Such as `first_text_p95_ms` or `error_rate`. */
  metric: string;
  observed: IntervalEstimate;
  simulated: IntervalEstimate;
  /** Simulated over observed, less 1. Absent where 0 was observed. */
  error?: number;
  verdict: 'within 9%' | 'within sampling error' | 'too few to tell' | 'miss';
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
}

/** Gives nothing if either half has no measured request. */
export async function checkFit(requests: LoggedRequest[], seed: number): Promise<FitCheck | undefined> {
  const [fittedOn, heldOut] = halves(requests.filter(wasServedOrFailed), seed);
  if (!fittedOn.some(isMeasured) || !heldOut.some(isMeasured)) return undefined;
  const attempts = await simulate(fitProvider(fittedOn), heldOut.filter(isMeasured), seed);
  const served = attempts.filter(({ status }) => status === SUCCEEDED);

  const check: FitCheck = {
    fittedOn: fittedOn.length,
    heldOut: heldOut.length,
    comparisons: [],
    samples: [],
  };
  for (const time of Object.keys(TIMES) as Time[]) {
    const measuredIn = (half: LoggedRequest[]): number[] => present(half, (request) => request[TIMES[time]]);
    const column = time === 'latency' ? 'ended_ms' : 'first_text_ms';
    const observed = ascending(measuredIn(heldOut));
    const simulated = ascending(
      served.flatMap((row) => (row[column] === undefined ? [] : row[column] - row.sent_ms)),
    );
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

/** At random, since alternate rows could follow a rotation among servers. Each half is left shuffled. */
function halves(requests: LoggedRequest[], seed: number): [LoggedRequest[], LoggedRequest[]] {
  const random = Streams.fromSeed(seed).for('halves').random();
  const shuffled = shuffle(requests, random);
  const middle = Math.ceil(shuffled.length / 2);
  return [shuffled.slice(0, middle), shuffled.slice(middle)];
}

/** One bare attempt for each request's token counts, repeated or cut to a fixed number. */
async function simulate(
  provider: FittedProvider,
  requests: LoggedRequest[],
  seed: number,
): Promise<AttemptFields[]> {
  const counts = (of: (request: LoggedRequest) => number): Uint32Array =>
    new Uint32Array(SIMULATED_REQUESTS).map((_, index) =>
      of(requests[index % requests.length] as LoggedRequest),
    );
  // The fitted provider has no limit, so arrival times change nothing.
  const timesMs = new Float64Array(SIMULATED_REQUESTS).map((_, index) => index * 1000);
  const trace = { timesMs, inputTokens: counts(inputOf), outputTokens: counts(outputOf), sha256: '' };
  const source = sourceOf(
    { seed, provider, workload: { trace: { file: 'held-out' } }, arms: { bare: {} } },
    'check',
  );
  const { cells } = await planOf(source, {}, { ...NO_FILES, trace: async () => trace });
  const attempts: AttemptFields[] = [];
  await runOnClock(cells[0] as Cell, 'virtual', 1, { recorder: { attempt: (row) => attempts.push(row) } });
  return attempts;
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
  const verdict = error !== undefined && Math.abs(error) <= TARGET ? 'within 9%' : beyondTarget;
  return { metric, observed, simulated, error, verdict };
}
