import { expect, test } from 'vitest';
import { summarize, usualRange } from './summary.ts';
import { rate, repeat, seeded, shapes } from './testing/samples.ts';

const medians = { normal: 100, exponential: 100 * Math.LN2, lognormal: 1, smallCount: 1 };

function coverage(shape, n) {
  const random = seeded(`${shape} ${n}`);
  return rate(4000, () => {
    const { low, high } = summarize(repeat(n, () => shapes[shape](random)));
    return low <= medians[shape] && medians[shape] <= high;
  });
}

test.each([
  ...[2, 3, 5].map((n) => ['normal', n]),
  ...['normal', 'exponential', 'lognormal'].flatMap((shape) => [6, 10, 20, 100].map((n) => [shape, n])),
])('the interval covers the median of %s values about 19 times in 20 at n = %i', (shape, n) => {
  expect(Math.abs(coverage(shape, n) - 0.95)).toBeLessThan(0.012);
});

test('on small counts the interval errs on the wide side', () => {
  expect(coverage('smallCount', 20)).toBeGreaterThan(0.95);
});

test('three values get the t interval worked by hand, floored at 0 unless a value is negative', () => {
  const high = expect.closeTo(2 + 4.303 / Math.sqrt(3), 3);
  expect(summarize([3, 1, 2])).toEqual({ n: 3, mean: 2, sd: 1, median: 2, min: 1, max: 3, low: 0, high });
  expect(summarize([-1, 0, 1]).low).toBeCloseTo(-4.303 / Math.sqrt(3), 3);
});

test('10,000 values get the ranks of the normal approximation', () => {
  const { low, high } = summarize(repeat(10_000, (index) => index + 1));
  expect([low, high]).toEqual([expect.closeTo(5000.5 - 98, 1), expect.closeTo(5000.5 + 98, 1)]);
});

test('a constant is reported exactly, and one value has no interval', () => {
  const exact = { mean: 0.1, median: 0.1, min: 0.1, max: 0.1 };
  expect(summarize([0.1, 0.1, 0.1])).toStrictEqual({ ...exact, n: 3, sd: 0, low: 0.1, high: 0.1 });
  expect(summarize([0.1])).toStrictEqual({ ...exact, n: 1 });
});

test.each([
  [1, [1, 1]],
  [40, [1, 40]],
  [41, [2, 40]],
  [1000, [25, 976]],
])('the usual range of 1 to %i is %j', (n, range) => {
  expect(usualRange(repeat(n, (index) => n - index))).toEqual(range);
});

test.each([[[]], [[1, Number.NaN]], [[Number.POSITIVE_INFINITY]]])('%j throws', (values) => {
  expect(() => summarize(values)).toThrow(RangeError);
  expect(() => usualRange(values)).toThrow(RangeError);
});
