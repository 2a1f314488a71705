import { describe, expect, test } from 'vitest';
import { differenceFromMoments, independentDifference, judgeFamily, pairedDifference } from './difference.ts';
import { repeat, seeded, shapes } from './testing/samples.ts';

// Student's sleep data, with the results that textbooks print for it.
const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
const noisy = pairedDifference(first, second);

test('the paired test gives the textbook result', () => {
  expect(noisy).toMatchObject({ n: 10, df: 9, p: expect.closeTo(0.002833, 6) });
  expect(noisy.ratio).toBeCloseTo(2.33 / 0.75);
  expect(judgeFamily([noisy])).toMatchObject([
    { low: expect.closeTo(0.7001, 4), high: expect.closeTo(2.4599, 4) },
  ]);
});

test("the independent test has the textbook's Welch statistic, on the smaller side's degrees of freedom", () => {
  const { difference, standardError, df } = independentDifference(first, second);
  expect([difference / standardError, df]).toEqual([expect.closeTo(1.8608, 4), 9]);
});

test('a few calm runs borrow the spread of the many', () => {
  const { standardError } = differenceFromMoments({ mean: 1, sd: 2, n: 20 }, { mean: 0, sd: 0, n: 5 });
  expect(standardError).toBeCloseTo(Math.sqrt(4 / 20 + 4 / 5));
});

test('the verdict, the interval and the adjusted p agree', () => {
  const random = seeded('agree');
  const draw = (shift) => repeat(8, () => shapes.normal(random) + shift);
  const verdicts = judgeFamily(repeat(200, (index) => pairedDifference(draw(0), draw((index - 100) / 2))));
  expect(new Set(verdicts.map(({ detected }) => detected)).size).toBe(2);
  for (const { low, high, pAdjusted, detected } of verdicts) {
    expect([low > 0 || high < 0, pAdjusted < 0.05]).toEqual([detected, detected]);
  }
});

describe.each([pairedDifference, independentDifference])('%o', (compare) => {
  const constant = (from, to, n = 5) => compare(Array(n).fill(from), Array(n).fill(to));
  const amongNoise = (difference) => judgeFamily([difference, ...Array(99).fill(noisy)])[0];

  test('rounding dust is no difference, and does not enlarge the family', () => {
    const dust = constant(0.3, 0.1 + 0.2);
    expect(dust).toMatchObject({ difference: 0, ratio: 1, p: 1 });
    expect(judgeFamily([dust, noisy])).toEqual([
      { low: 0, high: 0, pAdjusted: 1, detected: false },
      ...judgeFamily([noisy]),
    ]);
  });

  test('any constant difference is detected in a deterministic scenario', () => {
    expect(judgeFamily(Array(200).fill(constant(74, 75)))[0]).toEqual({
      low: 1,
      high: 1,
      pAdjusted: 0,
      detected: true,
    });
  });

  test('among noise, a constant single step needs more runs than a larger difference', () => {
    expect(amongNoise(constant(74, 75))).toMatchObject({ low: 0, high: 1, detected: false });
    expect(amongNoise(constant(74, 75, 7)).detected).toBe(true);
    expect(amongNoise(constant(74, 76)).detected).toBe(true);
  });

  test.each([1, 4])('%i runs get no verdict', (n) => {
    expect(judgeFamily([constant(1, 100, n)])).toStrictEqual([{ detected: false }]);
  });

  test('a baseline of 0 has no ratio', () => {
    expect(constant(0, 3)).not.toHaveProperty('ratio');
  });

  test('NaN throws', () => {
    expect(() => compare([1, Number.NaN], [1, 2])).toThrow(RangeError);
  });
});

test('lists of unequal length cannot be paired', () => {
  expect(() => pairedDifference([1, 2], [1])).toThrow('Cannot pair');
});
