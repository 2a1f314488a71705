import { expect, test } from 'vitest';
import { spoilingLag } from './lag.ts';

test.each([
  [{ worstMs: 8, totalMs: 8 }, { wall_ms: 4 }, undefined],
  [{ worstMs: 50, totalMs: 200 }, { wall_ms: 1000 }, undefined],
  [{ worstMs: 150, totalMs: 150 }, { wall_ms: 1000 }, 150],
  [{ worstMs: 50, totalMs: 600 }, { wall_ms: 1000 }, 50],
  [{ worstMs: 40, totalMs: 600 }, { jobs: 50, wall_ms: 3000, first_visible_ms: 50 }, 40],
  [{ worstMs: 40, totalMs: 600 }, { jobs: 50, wall_ms: 3000, first_visible_ms: 900 }, undefined],
  [{ worstMs: 40, totalMs: 300 }, { jobs: 2, wall_ms: 3000, first_visible_ms: 50 }, undefined],
  [{ worstMs: 40, totalMs: 90 }, { jobs: 50, wall_ms: 3000, first_visible_ms: 50 }, undefined],
])('%j in a run with %j spoils it by %s ms', (lag, metrics, spoiling) => {
  expect(spoilingLag(lag, metrics)).toBe(spoiling);
});
