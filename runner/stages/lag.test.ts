import { expect, test } from 'vitest';
import { RealClock } from '../../lib/time/real-clock.ts';
import { isSpoiled, watchLag } from './lag.ts';

test('a blocked event loop is seen although the run has no timer due', async () => {
  const clock = new RealClock();
  const lag = watchLag(clock);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  await clock.sleep(0);
  clock.close();
  expect(lag.worstMs).toBeGreaterThan(35);
  expect(lag.totalMs).toBeGreaterThanOrEqual(lag.worstMs);
});

test.each([
  [{ worstMs: 8, totalMs: 8 }, 4, false],
  [{ worstMs: 50, totalMs: 200 }, 1000, false],
  [{ worstMs: 150, totalMs: 150 }, 1000, true],
  [{ worstMs: 50, totalMs: 600 }, 1000, true],
])('%j in a run of %d ms spoils it: %s', (lag, wallMs, spoiled) => {
  expect(isSpoiled(lag, wallMs)).toBe(spoiled);
});
