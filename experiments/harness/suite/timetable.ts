// When each real run starts. They mostly sleep, so they overlap; but they share one event loop, so each
// is given room to do its work before the next begins.

import { Heap } from '../../../lib/collections/heap.ts';
import type { Metrics } from '../../../lib/results/metrics.ts';

/** Rough processor time on loopback, client and provider together. */
const BUSY_MS = { run: 10, request: 2, chunk: 0.1 };
/** Keeps the event loop about a third busy. */
const SPACING = 3;
/** Each open job holds both ends of a socket, and macOS allows a process about 10,000. */
const MOST_JOBS_AT_ONCE = 2000;

const UNKNOWN: Metrics = { jobs: 100, requests: 100 };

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
