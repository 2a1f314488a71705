import { expect, test } from 'vitest';
import { thin } from './thin.ts';

const thinned = (heights, most) =>
  thin(
    [...heights.keys()],
    most,
    (at) => at / (heights.length - 1),
    (at) => heights[at],
  );

test('a short line keeps every point', () => {
  expect(thinned([3, 1, 2, 2], 4)).toEqual([0, 1, 2, 3]);
});

test('a long line keeps its ends, a lone spike and a lone dip, in order', () => {
  const heights = Array.from({ length: 1000 }, (_, at) => ({ 337: 99, 338: -99 })[at] ?? Math.sin(at));
  const kept = thinned(heights, 25);
  expect(kept.length).toBeLessThanOrEqual(25);
  expect(kept).toEqual(expect.arrayContaining([0, 337, 338, 999]));
  expect(kept).toEqual(kept.toSorted((a, b) => a - b));
});
