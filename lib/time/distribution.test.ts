import { mean, sampleStandardDeviation } from 'simple-statistics';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { check } from '../input/check.ts';
import { distributionOf, draw, meanOf } from './distribution.ts';
import { duration } from './duration.ts';
import { Streams } from './random.ts';

const DRAWS = 40_000;
const schema = distributionOf(duration);
const quantiles = (figures) => check(schema, { distribution: 'quantiles', ...figures });
const valueAt = (distribution, share) => draw(distribution, () => share);

function sample(distribution) {
  const random = Streams.fromSeed(1).random();
  return Array.from({ length: DRAWS }, () => draw(distribution, random));
}

test('each percentile has its share of the draws below it', () => {
  const draws = sample(quantiles({ 'p99.9': '9s', p50: '600ms', p95: '1.6s', p99: '2.7s' }));
  for (const [share, ms] of [
    [0.5, 600],
    [0.95, 1600],
    [0.99, 2700],
    [0.999, 9000],
  ]) {
    const below = draws.filter((each) => each <= ms).length / DRAWS;
    expect(Math.abs(below - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / DRAWS));
  }
});

test('past the last percentile, each tenfold rarity adds the same time', () => {
  const distribution = quantiles({ p90: '1s', p99: '3s' });
  expect(valueAt(distribution, 0.999)).toBeCloseTo(5000);
  expect(valueAt(distribution, 0.9999)).toBeCloseTo(7000);
});

test('min and max bound the draws, and without min none is under half the lowest figure', () => {
  const bounded = quantiles({ min: '100ms', p50: '1s', max: '3s' });
  expect([0, 0.75].map((share) => valueAt(bounded, share))).toEqual([100, 2000]);
  expect(valueAt(quantiles({ p50: '1.2s', p95: '24s' }), 0)).toBe(600);
  expect(new Set(sample(quantiles({ p50: '1s', p95: '1s' })))).toEqual(new Set([1000]));
});

test.each([
  { distribution: 'uniform', min: '1s', max: '3s' },
  { distribution: 'exponential', mean: '1s' },
  { distribution: 'normal', mean: '1s', sd: '2s' },
  { distribution: 'lognormal', mean: '1s', sd: '1s' },
  { distribution: 'quantiles', p50: '1.2s', p95: '24s' },
  { distribution: 'quantiles', min: '0ms', p10: '1s', p90: '2s', max: '1m' },
  { distribution: 'quantiles', p50: '1s', max: '2s' },
])('the mean of %j is that of its draws, and it is spelled as it was written', (written) => {
  const distribution = check(schema, written);
  const draws = sample(distribution);
  const error = sampleStandardDeviation(draws) / Math.sqrt(DRAWS);
  expect(Math.abs(mean(draws) - meanOf(distribution))).toBeLessThan(4 * error);
  expect(check(schema, z.encode(schema, distribution))).toEqual(distribution);
});

test.each([
  [{ p50: '1s' }, 'needs at least two figures'],
  [{ p50: '2s', p95: '1s' }, 'p95: must be at least p50'],
  [{ p50: '2s', max: '1s' }, 'max: must be at least p50'],
  [{ p50: '1s', 'p50.0': '2s' }, 'is the same percentile as p50'],
  [{ p50: '1s', p999: '2s' }, 'p999: is not min, max or a percentile'],
  [{ p50: '1s', mean: '2s' }, 'mean: is not min, max or a percentile'],
  [{ p50: '1s', p95: 1600 }, 'p95: 1600 has no unit'],
])('the quantiles %j are refused: %s', (figures, message) => {
  expect(() => quantiles(figures)).toThrow(message);
});
