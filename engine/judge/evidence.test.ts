import { expect, test } from 'vitest';
import { weigh, weighSpread } from './evidence.ts';

const oneIn30 = [1, ...Array(29).fill(0)];

test.each([
  ['a published 1 that one lucky run gives', { published: 1 }, oneIn30, false],
  ['a published 0 that one lucky run gives', { published: 0 }, oneIn30.map((value) => 1 - value), false],
  ['a published 0 that most runs give', { published: 0 }, oneIn30, true],
  ['"never", which one run breaks', { max: 0 }, oneIn30, false],
  ['"never", which no run breaks', { max: 0 }, [0, 0, 0], true],
])('%s', (_, claim, values, holds) => {
  expect(weigh({ metric: 'completed', ...claim }, values, 'virtual').holds).toBe(holds);
});

test('a spread is a ratio of standard deviations, and takes five runs', () => {
  const [narrow, wide] = [
    [101, 102, 103, 104, 105],
    [3, 6, 9, 12, 15],
  ];
  expect(weighSpread({ min: 1 }, wide, narrow).measured).toBeCloseTo(3);
  expect(weighSpread({ min: 1 }, narrow, wide).holds).toBe(false);
  expect(weighSpread({ min: 1 }, wide.slice(1), narrow.slice(1))).toEqual({ holds: false, runs: 4 });
});
