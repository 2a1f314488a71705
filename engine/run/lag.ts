import type { Metrics } from '../results/metrics.ts';
import type { Lag } from './stage.ts';
import { roundMs } from './tally.ts';

/** An idle machine has stops of this length too. */
const HARMLESS_STOP_MS = 10;

/** Gives the event loop's longest stop, if lag has spoiled the run's times. */
export function spoilingLag({ worstMs, totalMs }: Lag, metrics: Metrics): number | undefined {
  const { jobs = 0, wall_ms: wallMs = 0, first_visible_ms: firstTextMs = wallMs } = metrics;
  // One long stop can move a whole run, and so can many short ones, which also stretch it enough to look small.
  const movesRun = worstMs > wallMs / 10 || totalMs > wallMs / 2;
  // In a long run of quick calls, stops that keep coming leave the whole as it was, but decide its p95.
  const movesTail = worstMs > firstTextMs / 4 && totalMs > Math.max(wallMs / 20, 4 * worstMs);
  // A run of one or two calls has no tail, and such stops most likely miss its calls.
  const meetsACall = jobs * totalMs > wallMs / 2;
  return worstMs > HARMLESS_STOP_MS && (movesRun || (movesTail && meetsACall)) ? roundMs(worstMs) : undefined;
}
