import { describe, expect, test, vi } from 'vitest';
import { independentDifference, judgeFamily, pairedDifference } from './difference.ts';
import { falseAlarmRate, mixedRun } from './testing/families.ts';
import { rate, repeat, seeded, shapes } from './testing/samples.ts';

vi.setConfig({ testTimeout: 60_000 });

describe.each([pairedDifference, independentDifference])('%o', (compare) => {
  test('ten independent normal metrics use much of the 5% and no more', () => {
    const random = seeded('normal');
    const alarms = falseAlarmRate(1500, 1, [10, 10], compare, () => repeat(10, () => shapes.normal(random)));
    expect(alarms).toBeGreaterThan(0.012);
    expect(alarms).toBeLessThan(0.065);
  });

  test.each([
    [1, 5, 1000],
    [1, 10, 1000],
    [10, 5, 150],
  ])('false alarms stay within 1 in 20 for %i arms of mixed metrics at %i runs', (arms, n, trials) => {
    const random = seeded('mixed');
    expect(falseAlarmRate(trials, arms, [n, n], compare, () => mixedRun(random))).toBeLessThanOrEqual(0.05);
  });

  test.each([
    [5, 100, 100],
    [10, 50, 400],
  ])('%i runs of %i counts with two outcomes raise few false alarms', (n, size, trials) => {
    const random = seeded('ties');
    expect(
      falseAlarmRate(trials, size, [n, n], compare, () => [shapes.offByOne(random)]),
    ).toBeLessThanOrEqual(0.05);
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
