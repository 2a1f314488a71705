// When each real run starts. They mostly sleep, so they overlap; but they share one event loop, so each
// is given room to do its work before the next begins.

import { setMaxListeners } from 'node:events';
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Metrics } from '../../engine/results/metrics.ts';
import { Heap } from '../../lib/collections/heap.ts';

/** Rough processor time on loopback, client and provider together. */
const BUSY_MS = { run: 10, request: 2, chunk: 0.1 };
/** The next run starts after this many times a run's processor time, and later if the event loop is still busy. */
const SPACING = 1.5;
/** Each open job holds both ends of a socket, and macOS allows a process about 10,000. */
const MOST_JOBS_AT_ONCE = 2000;

const UNKNOWN: Metrics = { jobs: 100, requests: 100 };

/** A run starts only after a moment in which the event loop was at most this busy. */
const CALM = { ms: 30, utilization: 0.5 };

export interface Timetable<Run> {
  starts: { run: Run; atMs: number }[];
  lengthMs: number;
}

/** The longest go first, which also leaves the short, delicate ones a quiet end. */
export function timetable<Run>(runs: Run[], expected: (run: Run) => Metrics | undefined): Timetable<Run> {
  const wallOf = (run: Run): number => expected(run)?.wall_ms ?? 0;
  const running = new Heap<number>();
  let [now, open, lengthMs] = [0, 0, 0];
  const starts = runs
    .toSorted((a, b) => wallOf(b) - wallOf(a))
    .map((run) => {
      const { jobs = 0, requests = 0, chunks = 0 } = expected(run) ?? UNKNOWN;
      // Even the largest runs go ten at once.
      const weight = Math.min(jobs, MOST_JOBS_AT_ONCE / 10);
      for (let first = running.peek(); first && open + weight > MOST_JOBS_AT_ONCE; first = running.peek()) {
        running.remove(first);
        now = Math.max(now, first.priority);
        open -= first.value;
      }
      const atMs = now;
      running.push(atMs + wallOf(run), weight);
      open += weight;
      lengthMs = Math.max(lengthMs, atMs + wallOf(run));
      now += SPACING * (BUSY_MS.run + requests * BUSY_MS.request + chunks * BUSY_MS.chunk);
      return { run, atMs };
    });
  return { starts, lengthMs };
}

/** Starts each run in its turn. */
export function follow<Run, Result>(
  starts: Timetable<Run>['starts'],
  signal: AbortSignal,
  make: (run: Run) => Promise<Result>,
): Map<Run, Promise<Result>> {
  setMaxListeners(0, signal);
  let turn = Promise.resolve();
  return new Map(
    starts.map(({ run, atMs }, index) => {
      const gapMs = atMs - (starts[index - 1]?.atMs ?? 0);
      turn = turn.then(() => untilCalm(gapMs, signal)).catch(() => signal.throwIfAborted());
      return [run, turn.then(() => make(run))];
    }),
  );
}

/** The timetable assumes a speed of machine. On a slower or busier one, this stretches it. */
async function untilCalm(leastMs: number, signal: AbortSignal): Promise<void> {
  await sleep(Math.max(0, leastMs - CALM.ms), undefined, { signal });
  for (let busy = 1; busy > CALM.utilization; ) {
    const before = performance.eventLoopUtilization();
    await sleep(CALM.ms, undefined, { signal });
    busy = performance.eventLoopUtilization(before).utilization;
  }
}
