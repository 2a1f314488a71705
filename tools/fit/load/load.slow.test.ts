import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../../cli/testing/command.ts';
import { readLog } from '../../../runner/logs/log.ts';
import { fitParts } from '../parts.ts';
import { fitModel, scenarioProvider } from '../stages.ts';
import { requestsOf } from '../testing/logs.ts';
import { csvOf, ramp, serve } from '../testing/servers.ts';

const BATCHING = { stepMs: 15, perRequest: 2, perInputToken: 0.05 };
const LEVELS = [1, 2, 4, 8, 16];
const burst = { seconds: 150, seed: 3, rate: (second) => (second > 40 && second < 70 ? 6 : 1.5) };
const steady = { ...burst, rate: () => 1.5 };
const slowness = (now) => (now > 60_000 && now < 100_000 ? 4 : 1);

const logOf = (calls, without) =>
  readLog(join(scratch({ 'log.csv': csvOf(calls, without) }), 'log.csv'), {}, String);
const fitted = async (calls, without, given) =>
  scenarioProvider(fitModel((await logOf(calls, without)).requests, 0, given));

function expectStep({ tokenDelay, batching }) {
  expect(Number.parseFloat(tokenDelay.p50) / BATCHING.stepMs).toBeCloseTo(1, 1);
  expect(Math.abs(Number.parseFloat(batching.perRequest) / BATCHING.perRequest - 1)).toBeLessThan(0.12);
}

describe.each([
  ['streamed', []],
  ['with no first tokens', ['ttft_ms']],
])('a log that is %s', (_, without) => {
  test('gives the slots and the step, and no spell', async () => {
    const provider = await fitted(serve({ ...BATCHING, slots: 6 }, burst), without);
    expect(provider).toMatchObject({ concurrency: 6, queue: {} });
    expect(provider.faults).toBeUndefined();
    expectStep(provider);
    expect(Number.parseFloat(provider.batching.perInputToken) / BATCHING.perInputToken).toBeCloseTo(1, 0);
  });

  test('gives no queue to a server that only slows', async () => {
    const provider = await fitted(serve(BATCHING, burst), without);
    expect(provider.queue).toBeUndefined();
    expectStep(provider);
  });

  test.each([
    ['a burst', {}, burst],
    ['a slow spell', { slowness }, { ...burst, rate: () => 3 }],
  ])('gives neither to a provider with room for all, after %s', async (_, server, traffic) => {
    const { queue, batching } = await fitted(serve({ stepMs: 20, ...server }, traffic), without);
    expect([queue, batching]).toEqual([undefined, undefined]);
  });
});

test('memory is told from slots', async () => {
  const { concurrency, batching } = await fitted(serve({ ...BATCHING, memory: 4000 }, burst));
  expect(concurrency).toBeUndefined();
  expect(batching.memory / 4000).toBeCloseTo(1, 1);
});

test.each([
  [{ patienceMs: 4000 }, { timeout: '4s', status: 503 }],
  [{ maxWaiting: 10 }, { max: 10, status: 503 }],
])("a proxy's %j is its queue's, and no outage", async (bound, queue) => {
  const provider = await fitted(serve({ stepMs: 20, slots: 4, ...bound }, burst));
  expect([provider.concurrency, provider.queue]).toEqual([4, queue]);
  expect([provider.batching, provider.faults]).toEqual([undefined, undefined]);
});

test('a real spell keeps its times, and is not taken for batching', async () => {
  const provider = await fitted(serve({ ...BATCHING, slots: 6, slowness }, steady));
  expectStep(provider);
  const { slow, from, until } = provider.faults.find(({ only }) => only === 'tokens');
  expect(slow).toBeCloseTo(4, 0);
  expect(Math.abs(Number.parseFloat(from) - 60) + Math.abs(Number.parseFloat(until) - 100)).toBeLessThan(10);
});

test('slots that are given stand, though no request waited', async () => {
  const provider = await fitted(serve({ ...BATCHING, slots: 32 }, steady), [], { slots: 32, like: 'vllm' });
  expect(provider).toMatchObject({ like: 'vllm', concurrency: 32, queue: {} });
  expectStep(provider);
});

test('steady noise shows no load', () => {
  for (let seed = 1; seed <= 10; seed++) {
    const { queue, batching } = fitModel(requestsOf(300, seed)).settings;
    expect([queue, batching], `seed ${seed}`).toEqual([undefined, undefined]);
  }
});

test.each([[[]], [['timestamp']], [['ttft_ms']]])(
  'a ramp without %j predicts its most users',
  async (without) => {
    const [{ model, check, replay }] = (
      await fitParts(await logOf(ramp({ ...BATCHING, slots: 4 }, LEVELS, 1), without), { seed: 1 })
    ).parts;
    expect(model.settings.concurrency).toBe(4);
    expectStep(model.settings);
    expect(check.predicts).toBe('16 users from fewer');
    expect(check.comparisons.find(({ metric }) => metric === 'latency_p50_ms').verdict).toBe('within 9%');
    expect(replay.comparisons.map(({ users, verdict }) => [users, verdict])).toEqual(
      LEVELS.map((users) => [users, 'within 9%']),
    );
  },
);

test('the check misses slots that only the most users reached', async () => {
  const [{ check }] = (await fitParts(await logOf(ramp({ ...BATCHING, slots: 8 }, LEVELS, 1)), { seed: 1 }))
    .parts;
  expect(check.comparisons.find(({ metric }) => metric === 'first_text_p50_ms').verdict).toBe('miss');
});
