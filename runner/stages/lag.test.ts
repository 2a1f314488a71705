import { expect, test } from 'vitest';
import { RealClock } from '../../lib/time/real-clock.ts';
import { watchLag } from './lag.ts';

test('a blocked event loop is seen although the run has no timer due', async () => {
  const clock = new RealClock();
  const lag = watchLag(clock);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  await clock.sleep(0);
  clock.close();
  expect(lag.worstMs).toBeGreaterThan(35);
  expect(lag.totalMs).toBeGreaterThanOrEqual(lag.worstMs);
});
