import { mean, sampleCorrelation, standardDeviation } from 'simple-statistics';
import { expect, test } from 'vitest';
import { draw } from './distribution.ts';
import { Streams } from './random.ts';

const COUNT = 20_000;
const many = (make) => Array.from({ length: COUNT }, (_, index) => make(index));

test('a stream depends on its keys alone', () => {
  const first = (seed, ...keys) =>
    keys.reduce((branch, key) => branch.for(key), Streams.fromSeed(seed)).random()();
  expect(first(1, 'faults', 3)).toBe(first(1, 'faults', 3));
  const others = [first(1, 1, 2), first(1, 2, 1), first(2, 1, 2), first(1 + 2 ** 32, 1, 2), first(1, '1', 2)];
  expect(new Set(others).size).toBe(others.length);
});

test('the first draws of neighbouring seeds and keys are uniform and unrelated', () => {
  const bySeed = many((seed) => Streams.fromSeed(seed).random()());
  const byKey = many((key) => Streams.fromSeed(1).for(key).random()());
  for (const draws of [bySeed, byKey]) {
    // Four standard errors.
    expect(Math.abs(mean(draws) - 0.5)).toBeLessThan(4 / Math.sqrt(12 * COUNT));
    expect(Math.abs(sampleCorrelation(draws.slice(1), draws.slice(0, -1)))).toBeLessThan(
      4 / Math.sqrt(COUNT),
    );
  }
});

test.each([
  [{ distribution: 'uniform', min: 10, max: 30 }, 20, 20 / Math.sqrt(12)],
  [{ distribution: 'exponential', mean: 20 }, 20, 20],
  [{ distribution: 'normal', mean: 20, sd: 4 }, 20, 4],
  [{ distribution: 'normal', mean: 0, sd: 1 }, Math.sqrt(2 / Math.PI), Math.sqrt(1 - 2 / Math.PI)],
  [{ distribution: 'lognormal', mean: 20, sd: 10 }, 20, 10],
])('%j has its mean and spread', (distribution, expectedMean, expectedSd) => {
  const random = Streams.fromSeed(1).random();
  const draws = many(() => draw(distribution, random));
  expect(mean(draws) / expectedMean).toBeCloseTo(1, 1);
  expect(standardDeviation(draws) / expectedSd).toBeCloseTo(1, 1);
});

test('a key is hashed by whole characters, also outside the basic plane', () => {
  const first = (key) => Streams.fromSeed(1).for(key).random()();
  expect(first('😀')).not.toBe(first('😁'));
});
