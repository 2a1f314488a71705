// The built-ins that restate other people's simulators, at a few of their points. `run` judges all of them.

import { mean } from 'simple-statistics';
import { expect, test } from 'vitest';
import { isAt } from '../engine/results/point.ts';
import { planWith, runsOf } from '../engine/scenario/testing/scenarios.ts';
import { differenceFromMoments } from '../lib/stats/difference.ts';
import { twoGroups } from '../lib/stats/groups.ts';
import { summarize } from '../lib/stats/summary.ts';
import { runOnClock } from '../runner/stages/choose.ts';
import awsBackoff from './aws-backoff.ts';
import retryStorm from './retry-storm.ts';
import retryStrategies from './retry-strategies.ts';

test.each([
  ['aws-backoff', awsBackoff, 'workload.herd=50', 10],
  ['retry-strategies', retryStrategies, 'provider.faults.0.rate=0.1', 8],
])('%s agrees with its table within 3 standard errors', async (_, experiment, setting, figures) => {
  const plan = await planWith(experiment, setting);
  const runs = await runsOf(plan);
  const claims = plan.scenario.claims.filter(({ at }) => isAt(plan.cells[0].point, at));
  expect(claims).toHaveLength(figures);
  for (const { id, arm, metric, dividedBy, published, table } of claims) {
    const own = runs[plan.cells.findIndex(({ armName }) => armName === arm)];
    const values = own.map((metrics) => metrics[metric] / (dividedBy ? metrics.jobs : 1));
    const { difference, standardError } = differenceFromMoments(
      { mean: published, ...table },
      summarize(values),
    );
    expect(Math.abs(difference), id).toBeLessThanOrEqual(3 * standardError + table.rounding);
  }
});

test('retry-strategies runs at a rate that its table lacks', async () => {
  const settings = ['provider.faults.0.rate=0.7', 'workload.poisson.for=2s', 'runs=1'];
  const [, [three]] = await runsOf(await planWith(retryStrategies, ...settings));
  expect(three.completed / three.jobs).toBeCloseTo(1 - 0.7 ** 4, 1);
});

test('retry-storm: runs without a long backoff fall into two groups, and the other policies all recover', async () => {
  const recovered = {};
  for (const cell of (await planWith(retryStorm)).cells) {
    const runs = { 'no-backoff': 12, 'short-jitter': 1 }[cell.armName] ?? 3;
    recovered[cell.armName] = [];
    for (let run = 1; run <= runs; run++) {
      const { completed, jobs } = (await runOnClock(cell, 'virtual', run)).classes['a-minute-in'];
      recovered[cell.armName].push((100 * completed) / jobs);
    }
  }
  const { 'no-backoff': bare, 'short-jitter': short, ...others } = recovered;
  expect(twoGroups(bare)).toMatchObject({ lower: { mean: 0 }, upper: { mean: 100 } });
  expect([bare[0], short[0]]).toEqual([0, 0]);
  expect(Object.values(others).map(mean)).toEqual([100, 100, 100, 100]);
});
