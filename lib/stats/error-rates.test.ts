import { describe, expect, test, vi } from 'vitest';
import { independentDifference, judgeFamily, pairedDifference } from './difference.ts';
import { falseAlarmRate, mixedRun } from './testing/families.ts';
import { rate, repeat, seeded, shapes } from './testing/samples.ts';

vi.setConfig({ testTimeout: 60_000 });

describe.each([pairedDifference, independentDifference])('%o', (compare) => {
  test('ten independent normal metrics use up the 5% and no more', () => {
    const random = seeded('normal');
    const alarms = falseAlarmRate(1500, 1, [10, 10], compare, () => repeat(10, () => shapes.normal(random)));
    expect(Math.abs(alarms - 0.05)).toBeLessThan(0.017);
  });

  test.each([
    [1, 5, 1000],
    [1, 10, 1000],
    [10, 5, 150],
  ])('false alarms stay within 1 in 20 for %i arms of mixed metrics at %i runs', (arms, n, trials) => {
    const random = seeded('mixed');
    expect(falseAlarmRate(trials, arms, [n, n], compare, () => mixedRun(random))).toBeLessThanOrEqual(0.05);
  });

  test('counts that differ alike in every run by luck are not detected', () => {
    const random = seeded('ties');
    expect(falseAlarmRate(100, 100, [5, 5], compare, () => [shapes.offByOne(random)])).toBeLessThanOrEqual(
      0.05,
    );
  });

  test.each([
    [5, 10],
    [10, 3],
  ])('%i runs detect a shift of %i standard deviations among 20 comparisons', (n, shift) => {
    const random = seeded('power');
    const draw = (by) => repeat(n, () => shapes.normal(random) + 10 * by);
    const family = () => repeat(20, (index) => compare(draw(0), draw(index === 0 ? shift : 0)));
    expect(rate(100, () => judgeFamily(family())[0].detected)).toBeGreaterThan(0.9);
  });
});

test('5 runs against 30 raise few false alarms on counts that are often zero', () => {
  const random = seeded('unequal');
  const run = () => repeat(10, () => shapes.share(random));
  expect(falseAlarmRate(400, 1, [30, 5], independentDifference, run)).toBeLessThanOrEqual(0.05);
});
