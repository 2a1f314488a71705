// What this machine adds to a call and to a timer, and the `network` block that stands for it.

import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantile } from 'simple-statistics';
import { Bench } from 'tinybench';
import type { Metrics } from '../../engine/results/metrics.ts';
import { Streams } from '../../lib/time/random.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import { runOnClock } from '../../runner/stages/choose.ts';
import { AT_ONCE, type CalibrationCase, cellOf, IN_TURN, IN_TURN_TOKEN_MS } from './cases.ts';

/** Node's `fetch` takes a few thousand calls to reach its speed. */
const RUNS = { warmUp: 20, kept: 20 };
const TIMERS = 200;
/** Lets the last run's sockets close before the next is timed. */
const REST_MS = 20;

export interface Machine {
  /** What loopback, the code at both ends and one late timer add to a lone call. */
  roundTripMs: number;
  /** What each of many calls at once adds, with a new connection. */
  dispatchMs: number;
  timerLatenessMs: { median: number; p99: number };
}

export interface NetworkFit {
  machine: Machine;
  /** As it is written in a scenario. */
  network: { latency: string; dispatch: string };
  /** The real runs that it rests on. */
  runs: Map<CalibrationCase, Metrics[]>;
}

export async function fitMachine(signal?: AbortSignal): Promise<NetworkFit> {
  const atOnce = await timeCase(AT_ONCE, RUNS.warmUp, signal);
  const inTurn = await timeCase(IN_TURN, 1, signal);
  const lateness = await timerLateness(signal);
  const costs = costsOf({ inTurnMs: median(inTurn.times), atOnceMs: median(atOnce.times) });
  return {
    machine: { ...costs, timerLatenessMs: { median: median(lateness), p99: quantile(lateness, 0.99) } },
    network: networkOf(costs),
    runs: new Map<CalibrationCase, Metrics[]>([
      [IN_TURN, inTurn.runs],
      [AT_ONCE, atOnce.runs],
    ]),
  };
}

type Costs = Pick<Machine, 'roundTripMs' | 'dispatchMs'>;

/** In the model, calls in turn each pay a round trip; calls at once pay one, and a dispatch for each of the rest. */
export function costsOf({ inTurnMs, atOnceMs }: { inTurnMs: number; atOnceMs: number }): Costs {
  const roundTripMs = inTurnMs / IN_TURN.workload.herd - IN_TURN_TOKEN_MS;
  return { roundTripMs, dispatchMs: Math.max(0, atOnceMs - roundTripMs) / (AT_ONCE.workload.herd - 1) };
}

/** A round trip is one dispatch and the latency twice. The model has no late timers, so the latency holds one. */
export function networkOf({ roundTripMs, dispatchMs }: Costs): NetworkFit['network'] {
  const spell = (ms: number): string => `${Number(Math.max(0, ms).toFixed(2))}ms`;
  return { latency: spell((roundTripMs - dispatchMs) / 2), dispatch: spell(dispatchMs) };
}

async function timeCase(
  fitted: CalibrationCase,
  warmUps: number,
  signal?: AbortSignal,
): Promise<{ times: number[]; runs: Metrics[] }> {
  const cell = await cellOf(fitted);
  const runs: Metrics[] = [];
  const times = await sample(RUNS.kept, warmUps, async () => {
    await sleep(REST_MS);
    const { metrics } = await runOnClock(cell, 'real', 1, { signal });
    runs.push(metrics);
    return metrics.wall_ms as number;
  });
  return { times, runs: runs.slice(warmUps) };
}

function timerLateness(signal?: AbortSignal): Promise<number[]> {
  const clock = new RealClock();
  const random = Streams.fromSeed(1).random();
  return sample(TIMERS, 0, async () => {
    signal?.throwIfAborted();
    // Node's timers count whole milliseconds, and a jittered wait does not.
    const dueAt = clock.now() + 1 + 9 * random();
    await clock.sleep(dueAt - clock.now());
    return clock.now() - dueAt;
  });
}

/** `measure` gives its own time, which leaves out starting the provider or the wait that was asked for. */
async function sample(
  iterations: number,
  warmUps: number,
  measure: () => Promise<number>,
): Promise<number[]> {
  const bench = new Bench({
    iterations,
    time: 0,
    warmupIterations: warmUps,
    warmupTime: 0,
    retainSamples: true,
    throws: true,
  });
  bench.add('sample', async () => ({ overriddenDuration: await measure() }), { async: true });
  const [task] = await bench.run();
  if (task?.result.state !== 'completed') throw new Error('The machine could not be measured.');
  return task.result.latency.samples as number[];
}
