import type { Metrics } from '../results/metrics.ts';
import type { Lag } from './stage.ts';
import { roundMs } from './tally.ts';

/** An idle machine has stops of this length too. */
const HARMLESS_STOP_MS = 10;

/**
 * Gives the event loop's longest stop if lag has spoiled the run's times. One long stop can move a whole run,
 * and so can many short ones, which also stretch it enough to look small.
 */
export function spoilingLag({ worstMs, totalMs }: Lag, { wall_ms: wallMs = 0 }: Metrics): number | undefined {
  const isSpoiled = worstMs > HARMLESS_STOP_MS && (worstMs > wallMs / 10 || totalMs > wallMs / 2);
  return isSpoiled ? roundMs(worstMs) : undefined;
}
