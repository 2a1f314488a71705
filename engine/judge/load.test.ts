import { describe, expect, test } from 'vitest';
import { armsOf } from '../run/testing/outcomes.ts';
import { planWith } from '../scenario/testing/scenarios.ts';
import { exceededLimits } from './load.ts';
import { planWarnings } from './plan-warnings.ts';

// 600 jobs a minute, each of 20 input and 13 output tokens.
const flow = (time) => ({ poisson: { perSecond: 10, for: time } });
const excesses = async (keys) =>
  exceededLimits((await planWith({ workload: flow('10m'), ...keys })).cells[0]);
const kinds = async (keys) => planWarnings(await planWith(keys)).map(({ kind }) => kind);

describe('the initial fill', () => {
  const provider = { limits: { rpm: 500 } };

  test('lasts as long as the excess takes to use it up', async () => {
    expect(await excesses({ provider })).toMatchObject([{ limit: 'rpm', offered: 600, lastsMs: 300_000 }]);
  });

  test('is warned of in a short run, and not in a long one or after a warm-up', async () => {
    expect(await kinds({ provider, workload: flow('4m') })).toEqual(['overload', 'initial-fill']);
    expect(await kinds({ provider, workload: flow('30m') })).toEqual(['overload']);
    expect(await kinds({ provider, workload: flow('9m'), warmup: '6m' })).toEqual(['overload']);
  });

  test("is warned of in the client's own limiter, and in a run shorter than a window", async () => {
    const limiter = { rpm: 500, window: 'bucket' };
    expect(await kinds({ workload: flow('4m'), arms: { a: { limiter } } })).toEqual(['initial-fill']);
    const sliding = { limits: { rpm: 500, window: 'sliding' } };
    expect(await kinds({ provider: sliding, workload: flow('30s') })).toEqual(['initial-fill']);
    expect(await kinds({ provider: sliding, workload: flow('4m') })).toEqual(['overload']);
  });
});

test('a provider without a price is named among priced ones, once an arm reaches it', async () => {
  const providers = { paid: { price: { output: 1 } }, spare: {} };
  expect(await kinds({ providers })).toEqual([]);
  expect(await kinds({ providers, arms: { a: { route: { to: ['paid', 'spare'] } } } })).toEqual(['unpriced']);
});

test('arms that are compared in a closed loop get a note', async () => {
  const workload = { users: { count: 2, for: '1m', think: '10s' } };
  expect(await kinds({ workload, arms: { a: {}, b: { gate: 1 } } })).toEqual(['closed-loop']);
});

describe('the offered load', () => {
  test('counts input and output tokens apart, with reasoning and the scale', async () => {
    const workload = { ...flow('10m'), reasoningTokens: 7, scale: 2 };
    expect(
      await excesses({ workload, provider: { limits: { inputTpm: 24_000, outputTpm: 20_000 } } }),
    ).toMatchObject([{ limit: 'outputTpm', offered: 24_000 }]);
  });

  test('takes the mean of a delay that is drawn', async () => {
    const provider = { concurrency: 7, tokenDelay: { distribution: 'uniform', min: '20ms', max: '100ms' } };
    expect(await excesses({ provider })).toMatchObject([
      { limit: 'concurrency', offered: expect.closeTo(7.8) },
    ]);
  });

  test('meets the limits of all the providers that an arm routes to', async () => {
    const providers = { one: { limits: { rpm: 400 } }, two: { limits: { rpm: 150 } }, free: {} };
    const routed = (...to) => excesses({ providers, arms: { a: to.length > 0 ? { route: { to } } : {} } });
    expect(await routed()).toMatchObject([{ allowed: 400 }]);
    expect(await routed('two', 'one')).toMatchObject([{ allowed: 550 }]);
    expect(await routed('one', 'free')).toEqual([]);
  });
});

describe('a provider that queues or batches', () => {
  const batching = { perRequest: '8ms', perInputToken: '2ms' };
  const texts = async (provider) =>
    planWarnings(await planWith({ workload: flow('10m'), provider }))
      .map(({ text }) => text)
      .join();

  test.each([
    { concurrency: 4, queue: {} },
    { concurrency: 8, queue: {}, batching },
    { queue: {}, batching: { ...batching, memory: 200 } },
    { batching },
  ])('is held to what a run of %j finishes', async (provider) => {
    const [{ limit, allowed }] = await excesses({ provider });
    const { a } = await armsOf({ provider, workload: { herd: 480 }, arms: { a: {} } });
    expect(limit).toBe('throughput');
    expect(allowed / ((480 * 60_000) / a.wall_ms)).toBeCloseTo(1, 1);
  });

  test('is said to wait ever longer only if it refuses nothing', async () => {
    expect(await texts({ concurrency: 4, queue: {} })).toMatch(
      /600 calls a minute against about 308.*waits grow/,
    );
    expect(await texts({ limits: { rpm: 100 }, queue: { forLimits: true } })).toContain('waits grow');
    expect(await texts({ concurrency: 4, queue: { max: 10 } })).toContain('No retry policy');
    expect(await texts({ concurrency: 40, queue: {} })).toBe('');
  });
});
