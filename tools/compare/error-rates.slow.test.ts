import { shuffle } from 'simple-statistics';
import { beforeAll, describe, expect, test } from 'vitest';
import { JUDGED_METRICS } from '../../engine/results/derived.ts';
import { planWith, runsOf } from '../../engine/scenario/testing/scenarios.ts';
import { rate, seeded } from '../../lib/stats/testing/samples.ts';
import { compareRuns } from './judge.ts';
import { THREE_ARMS } from './testing/scenario.ts';

// Runs are alike and independent whatever their seed, so two draws from one pool stand for two seeds.
describe('with nothing changed but the seed', () => {
  let pool = [];
  beforeAll(async () => {
    pool = await runsOf(await planWith({ ...THREE_ARMS, runs: 150 }));
  });

  function failureRate(runs, trials, change = (metrics) => metrics) {
    const random = seeded(`guard ${runs}`);
    return rate(trials, () => {
      const order = shuffle([...pool[0].keys()], random);
      const matches = pool.map((all, arm) => {
        const side = (seed) =>
          order.slice((seed - 1) * runs, seed * runs).map((index, run) => ({ ...all[index], seed, run }));
        return {
          experiment: 's',
          arm: String(arm),
          clock: 'virtual',
          point: {},
          runs: { base: side(1), new: side(2).map(change) },
        };
      });
      return compareRuns(matches, JUDGED_METRICS, 0).some(({ regression }) => regression);
    });
  }

  test.each([5, 10, 30])('at most 1 comparison in 20 fails at %d runs, even with no threshold', (runs) => {
    expect(failureRate(runs, 100)).toBeLessThanOrEqual(0.05);
  });

  test('while 30% more requests are nearly always caught', () => {
    const busier = (metrics) => ({ ...metrics, requests: metrics.requests * 1.3 });
    expect(failureRate(30, 40, busier)).toBeGreaterThan(0.85);
  });
});
