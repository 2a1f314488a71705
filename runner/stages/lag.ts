import type { Lag } from '../../engine/run/stage.ts';
import type { Clock } from '../../lib/time/clock.ts';

const HEARTBEAT_MS = 10;
/** Timers are this late on an idle loop too. */
const USUAL_LATENESS_MS = 2;

/** The result grows until the clock is closed. */
export function watchLag(clock: Clock): Lag {
  const lag = { worstMs: 0, totalMs: 0 };
  function expectBeat(): void {
    const dueAt = clock.now() + HEARTBEAT_MS;
    clock.at(dueAt, () => {
      const lateMs = clock.now() - dueAt;
      lag.worstMs = Math.max(lag.worstMs, lateMs);
      if (lateMs > USUAL_LATENESS_MS) lag.totalMs += lateMs;
      expectBeat();
    });
  }
  expectBeat();
  return lag;
}
