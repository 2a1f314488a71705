// Whole runs against a provider that queues, held to the closed forms of queueing theory.

import { mean, sampleStandardDeviation } from 'simple-statistics';
import { expect, test } from 'vitest';
import { NODE_LOOP } from '../../runner/stages/node-loop.ts';
import { historyRows } from '../explain/rows.ts';
import { planWith } from '../scenario/testing/scenarios.ts';
import { runOnce } from './run.ts';
import { virtualStage } from './stage.ts';
import { armsOf } from './testing/outcomes.ts';

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

/** Within four standard errors over the seeds, which must themselves be small enough for that to say much. */
async function expectMean(scenario, measure, expected) {
  const values = [];
  for (const seed of SEEDS) values.push(measure((await armsOf({ ...scenario, seed, arms: { a: {} } })).a));
  const error = sampleStandardDeviation(values) / Math.sqrt(values.length);
  expect(error).toBeLessThan(0.03 * expected);
  expect(Math.abs(mean(values) - expected)).toBeLessThan(4 * error);
}

const arrivals = (perSecond) => ({ poisson: { perSecond, for: `${Math.round(4000 / perSecond)}s` } });

test('one slot and a constant service time s: the mean wait is ρs ÷ 2(1 − ρ)', async () => {
  const provider = { concurrency: 1, queue: {}, tokenDelay: '10ms' };
  const workload = { ...arrivals(5), outputTokens: 10 };
  await expectMean({ provider, workload }, (run) => run.queue_wait_ms, (0.5 * 100) / (2 * 0.5));
});

test('c slots and exponential times: the share that waits is Erlang C', async () => {
  const provider = { concurrency: 3, queue: {}, tokenDelay: { distribution: 'exponential', mean: '100ms' } };
  const waiting = ({ attempts }) => attempts.filter((each) => each.queue_wait_ms).length / attempts.length;
  // With 2 erlangs on 3 slots, the term of the full states is 2³ ÷ 3! × 3, and those below it are 1, 2 and 2.
  await expectMean({ provider, workload: { ...arrivals(20), outputTokens: 1 } }, waiting, 4 / 9);
});

test.each([10, { distribution: 'uniform', min: 1, max: 19 }])(
  'a server that shares its time equally: the mean latency is s ÷ (1 − ρ), with sizes of %j',
  async (outputTokens) => {
    const provider = { tokenDelay: '10ms', batching: { perRequest: '10ms' } };
    const latency = ({ attempts }) => mean(attempts.map((each) => each.ended_ms - each.arrived_ms));
    await expectMean({ provider, workload: { ...arrivals(5), outputTokens } }, latency, 100 / 0.5);
  },
);

/** Four calls of 2 s each meet one slot. */
const HERD = {
  provider: { concurrency: 1, tokenDelay: '100ms', queue: {} },
  workload: { herd: 4, inputTokens: 50, outputTokens: 20 },
};

test('a timeout loses the back of a queue, which is then served for nobody, and a gate loses none', async () => {
  const timeout = { total: '2550ms' };
  const { bare, timed, gated } = await armsOf({
    ...HERD,
    arms: { bare: {}, timed: { timeout }, gated: { timeout, gate: 1 } },
  });
  expect(bare).toMatchObject({ rejected: 0, wall_ms: 8000, queue_wait_ms: 3000, abandoned_tokens: 0 });
  expect(timed).toMatchObject({ failed: 3, billed: 4, queue_wait_ms: 3000, abandoned_tokens: 15 + 2 * 70 });
  expect(gated).toMatchObject({ failed: 0, queue_wait_ms: 0 });

  const moves = [{ state: 'failed', at_ms: 2550 }];
  const [, [, , why]] = historyRows({ arrived_ms: 0, attempts: timed.attempts.slice(-1), moves }, {});
  expect(why).toContain("waited 2,550 ms in the provider's queue (which served it at 6,000 ms, after its");
});

test('a provider that neither queues nor batches has neither metric', async () => {
  const { a } = await armsOf({ arms: { a: {} } });
  expect([a.queue_wait_ms, a.abandoned_tokens]).toEqual([undefined, undefined]);
});

test('a memory that no request fits is refused before any run', async () => {
  const scenario = { ...HERD, provider: { batching: { memory: 69 } } };
  await expect(planWith(scenario)).rejects.toThrow(/batching\.memory.*holds 69 tokens.*needs 70/);
  await expect(planWith({ ...scenario, arms: { a: { maxTokens: 19 } } })).resolves.toBeDefined();
});

test('a common queue may leave its slots to the arms', async () => {
  const arms = { a: { provider: { concurrency: 2 } } };
  expect((await armsOf({ ...HERD, provider: { queue: {} }, arms })).a.completed).toBe(4);
});

test('a run goes on until the queue is empty, and says so if the horizon comes first', async () => {
  const provider = { tokenDelay: '1ms', limits: { rpm: 6, per: '10s' }, queue: { forLimits: true } };
  const scenario = { ...HERD, provider, arms: { a: { timeout: { total: '1s' } } } };
  expect((await armsOf(scenario)).a).toMatchObject({ failed: 3, billed: 4, cut_at_ms: undefined });
  expect((await armsOf({ ...scenario, horizon: '15s' })).a).toMatchObject({ billed: 2, cut_at_ms: 15_000 });
});

test('retries that fill an endless queue end the run when memory is short', async () => {
  const arms = { a: { timeout: { total: '1ms' }, retry: { attempts: 'unlimited', backoff: 'none' } } };
  const [cell] = (await planWith({ ...HERD, arms })).cells;
  const run = runOnce(cell, virtualStage(NODE_LOOP), 1, { isShortOfMemory: () => true });
  await expect(run).rejects.toThrow(
    /memory is full, with 9,99\d requests in the provider's queue.*queue.max/,
  );
});
