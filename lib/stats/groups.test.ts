import { expect, test } from 'vitest';
import { twoGroups } from './groups.ts';
import { collapsing, rate, repeat, seeded, shapes } from './testing/samples.ts';

const runs = (...groups) => groups.flatMap(([count, value]) => repeat(count, () => value));

test('names both groups', () => {
  expect(twoGroups([150, 1, 160, 2, 170, 3, 160])).toEqual({
    lower: { n: 3, mean: 2 },
    upper: { n: 4, mean: 160 },
  });
});

test('finds 14 collapses among 20 runs', () => {
  const random = seeded('collapse');
  const draw = () => repeat(20, (run) => collapsing(random, run < 14 ? 1 : 0));
  expect(rate(500, () => twoGroups(draw())?.upper.n === 14)).toBeGreaterThan(0.95);
});

test.each(Object.keys(shapes))('rarely splits %s values', (shape) => {
  const random = seeded(shape);
  const splits = (n) => rate(2000, () => twoGroups(repeat(n, () => shapes[shape](random))) !== undefined);
  expect(splits(6)).toBeLessThan(0.03);
  expect(splits(10)).toBeLessThan(0.02);
  expect(splits(20)).toBeLessThan(0.01);
});

test.each([
  ['neighbouring counts', runs([10, 74], [10, 75])],
  ['no failure or one', runs([10, 0], [10, 1])],
  ['the same as a share', runs([10, 0], [10, 0.005])],
  ['close values', runs([10, 1000], [10, 1020])],
  ['an outlier', runs([19, 2], [1, 500])],
  ['a constant', runs([20, 0.3])],
  ['one run', [4]],
])('%s: one group', (_, values) => {
  expect(twoGroups(values)).toBeUndefined();
});

test('NaN throws', () => {
  expect(() => twoGroups([Number.NaN])).toThrow(RangeError);
});
