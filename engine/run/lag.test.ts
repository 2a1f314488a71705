import { expect, test } from 'vitest';
import { spoilingLag } from './lag.ts';

test.each([
  [{ worstMs: 8, totalMs: 8 }, { wall_ms: 4 }, undefined],
  [{ worstMs: 50, totalMs: 200 }, { wall_ms: 1000 }, undefined],
  [{ worstMs: 150, totalMs: 150 }, { wall_ms: 1000 }, 150],
  [{ worstMs: 50, totalMs: 600 }, { wall_ms: 1000 }, 50],
])('%j in a run with %j spoils it by %s ms', (lag, metrics, spoiling) => {
  expect(spoilingLag(lag, metrics)).toBe(spoiling);
});
