import { expect, test } from 'vitest';
import { runsOf } from '../../engine/executor.ts';
import { planOf } from '../../engine/scenario/plan.ts';
import { sourceOf } from '../../engine/scenario/source.ts';
import { execute } from '../search/testing/execute.ts';
import { stressed } from './testing/stressing.ts';

const errorsUnder = (max) => [{ metric: 'error_rate', max }];
const ONE_SECOND = { tokenDelay: '1s' };

async function expectMargin(scenario, trouble, exact, budget = 300) {
  const margin = (await stressed(scenario, { only: [trouble], budget })).marginOf(trouble);
  expect(margin.confirmed).toBe(true);
  expect(margin.survives).toBeGreaterThanOrEqual(0.95 * exact);
  expect(margin.survives).toBeLessThanOrEqual(exact);
  expect(margin.breaks).toBeGreaterThan(exact);
  return margin;
}

test('k attempts keep the failed share under b up to an error share of the k-th root of b', async () => {
  const arms = { ours: { retry: { attempts: 3, backoff: 'none' } } };
  const scenario = { workload: { herd: 200, outputTokens: 1 }, arms, expect: errorsUnder(0.125) };
  const { survives } = await expectMargin(scenario, 'errors', 0.5);

  let held = 0;
  for (let seed = 101; seed <= 120; seed++) {
    const provider = { faults: [{ status: 503, rate: survives }] };
    const { cells } = await planOf(sourceOf({ ...scenario, provider, seed }, 's'));
    const results = await execute(runsOf(cells[0], 'virtual', 30));
    if (results.reduce((sum, { metrics }) => sum + metrics.error_rate, 0) / 30 <= 0.125) held++;
  }
  expect(held).toBeGreaterThanOrEqual(19);
});

test('with no retry, an outage may last for b of the run', async () => {
  const workload = { poisson: { perSecond: 8, for: '100s' }, outputTokens: 1 };
  const margin = await expectMargin(
    { workload, arms: { bare: {} }, expect: errorsUnder(0.3) },
    'outage',
    30_000,
  );
  expect(margin).toMatchObject({ recovers: true, recovery: { recoveryMs: 0 } });
});

test('growth on slots with no retry follows Erlang B', async () => {
  const loss = (erlangs) =>
    [1, 2, 3, 4, 5].reduce((lost, slots) => (erlangs * lost) / (slots + erlangs * lost), 1);
  const scenario = {
    provider: { ...ONE_SECOND, concurrency: 5 },
    workload: { poisson: { perSecond: 2, for: '150s' }, outputTokens: 1 },
    arms: { bare: {} },
    expect: errorsUnder(loss(3.6)),
  };
  await expectMargin(scenario, 'growth', 1.8);
});

test('growth on one slot with a queue follows the mean wait of Pollaczek and Khinchine', async () => {
  const scenario = {
    provider: { ...ONE_SECOND, concurrency: 1, queue: {} },
    workload: { poisson: { perSecond: 0.25, for: '1000s' }, outputTokens: 1 },
    arms: { bare: {} },
    // At a load of a half, the mean wait is half of the service time.
    expect: [{ metric: 'queue_wait_ms', max: 500, over: 'mean' }],
  };
  await expectMargin(scenario, 'growth', 2);
});

test('with a second provider, the failed share is the product of the two error shares', async () => {
  const scenario = {
    providers: { main: {}, spare: { faults: [{ status: 503, rate: 0.5 }] } },
    workload: { herd: 500, outputTokens: 1 },
    arms: { ours: { route: { to: ['main', 'spare'] } } },
    expect: errorsUnder(0.3),
  };
  await expectMargin(scenario, 'errors', 0.6);
});
