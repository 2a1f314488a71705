import { shuffle } from 'simple-statistics';
import { beforeAll, describe, expect, test } from 'vitest';
import { planWith, runsOf } from '../engine/scenario/testing/scenarios.ts';
import { JUDGED_METRICS } from '../lib/results/derived.ts';
import { rate, seeded } from '../lib/stats/testing/samples.ts';
import { compareRuns } from './judge.ts';

const SCENARIO = {
  provider: { concurrency: 4, price: { input: 1, output: 2 }, faults: [{ status: 503, rate: 0.2 }] },
  workload: {
    poisson: { perSecond: 3, for: '10s' },
    outputTokens: { distribution: 'lognormal', mean: 15, sd: 15 },
  },
  arms: { bare: {}, retrying: { retry: { attempts: 4 } }, gated: { retry: { attempts: 3 }, gate: 4 } },
};

// Runs are alike and independent whatever their seed, so two draws from one pool stand for two seeds.
describe('with nothing changed but the seed', () => {
  let pool = [];
  beforeAll(async () => {
    pool = await runsOf(await planWith({ ...SCENARIO, runs: 150 }));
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
