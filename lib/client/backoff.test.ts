import { expect, test } from 'vitest';
import { backoffMs } from './backoff.ts';

test.each([
  ['full-jitter', [1000, 1000, 1250, 1750]],
  ['exponential', [1000, 1000, 2000, 4000]],
])("min bounds %s from below, as tenacity's does", (backoff, waits) => {
  const options = { backoff, base: 500, cap: 10_000, min: 1000 };
  expect(waits.map((_, n) => backoffMs(options, n, 500, () => 0.25))).toEqual(waits);
});
