// Whole scenarios against what can be worked out by hand.

import { mean, sampleStandardDeviation } from 'simple-statistics';
import { describe, expect, test } from 'vitest';
import { planWith, refusal, runsOf } from './testing/scenarios.ts';

const run = async (scenario) => runsOf(await planWith({ runs: 1, ...scenario }));

/** Within 4 standard errors, which must themselves be small enough for that to mean something. */
function expectMean(values, exact) {
  const error = sampleStandardDeviation(values) / Math.sqrt(values.length);
  expect(error).toBeLessThan(exact * 0.02);
  expect(Math.abs(mean(values) - exact)).toBeLessThan(4 * error);
}

test.each([
  [0.2, 1],
  [0.3, 3],
  [0.8, 5],
])(
  'attempts that fail with p = %d, up to k = %d: success 1 − pᵏ and load (1 − pᵏ) ÷ (1 − p)',
  async (p, k) => {
    const [runs] = await run({
      runs: 20,
      provider: { faults: [{ status: 503, rate: p }] },
      workload: { herd: 500 },
      arms: { a: { retry: { attempts: k } } },
    });
    expectMean(
      runs.map(({ completed }) => completed / 500),
      1 - p ** k,
    );
    const loads = runs.map(({ requests }) => requests / 500);
    if (k === 1) expect(new Set(loads)).toEqual(new Set([1]));
    else expectMean(loads, (1 - p ** k) / (1 - p));
  },
);

test.each([
  ['fixed', 100],
  ['exponential', { distribution: 'exponential', mean: 100 }],
  ['lognormal', { distribution: 'lognormal', mean: 100, sd: 150 }],
])(
  'Poisson arrivals at 5 slots are rejected as Erlang B says, with %s service times',
  async (_, outputTokens) => {
    const erlangs = 6;
    const erlangB = [1, 2, 3, 4, 5].reduce(
      (share, slots) => (erlangs * share) / (slots + erlangs * share),
      1,
    );
    const [runs] = await run({
      runs: 12,
      provider: { concurrency: 5, tokenDelay: '10ms' },
      workload: { poisson: { perSecond: erlangs, for: '5m' }, outputTokens },
    });
    expectMean(
      runs.map(({ rejected, jobs }) => rejected / jobs),
      erlangB,
    );
  },
);

test.each([
  [20, 3],
  [21, 3],
  [100, 7],
  [2, 5],
])('a herd of %d behind a gate of %d takes ⌈N ÷ c⌉ × s', async (herd, gate) => {
  const [[metrics]] = await run({
    provider: { concurrency: gate },
    workload: { herd },
    arms: { a: { gate } },
  });
  expect(metrics).toMatchObject({ completed: herd, rejected: 0, wall_ms: Math.ceil(herd / gate) * 13 * 60 });
});

test('stepped rates bring their own number of jobs, which never wait for earlier ones', async () => {
  const [runs] = await run({
    runs: 20,
    provider: { firstTokenDelay: '1m', tokenDelay: '0ms' },
    workload: {
      poisson: [
        { perSecond: 5, for: '20s' },
        { perSecond: 0, for: '5s' },
        { perSecond: 50, for: '4s' },
      ],
    },
  });
  expectMean(
    runs.map(({ jobs }) => jobs),
    300,
  );
  expect(new Set(runs.map((metrics) => metrics.latency_p99_ms))).toEqual(new Set([60_000]));
});

test('a run in which no job happens to arrive has counts of 0 and no times', async () => {
  const [[metrics]] = await run({ workload: { poisson: { perSecond: 1e-9, for: '1s' } } });
  expect(metrics).toMatchObject({ jobs: 0, requests: 0, wall_ms: undefined, latency_p50_ms: undefined });
});

test('two identical arms give identical rows, whatever lies between them', async () => {
  const arm = { retry: { attempts: 4 }, gate: { start: 8 }, timeout: { idle: '1s' } };
  const [first, other, second] = await run({
    runs: 3,
    provider: {
      concurrency: 5,
      faults: [
        { status: 503, rate: 0.2 },
        { stream: 'stall', after: 2, rate: 0.02 },
      ],
      afterDisconnect: 'stop',
    },
    network: { latency: { distribution: 'exponential', mean: '5ms' }, dispatch: '1ms' },
    workload: {
      poisson: { perSecond: 8, for: '20s' },
      clients: 3,
      outputTokens: { distribution: 'uniform', min: 5, max: 20 },
    },
    arms: { first: arm, other: {}, second: arm },
  });
  expect(second).toEqual(first);
  expect(first[1]).not.toEqual(first[0]);
  expect(other.map(({ jobs }) => jobs)).toEqual(first.map(({ jobs }) => jobs));
});

describe('a policy that retries for ever with no wait', () => {
  const arms = { spin: { retry: { attempts: 'unlimited', backoff: 'none', retryAfter: 'ignore' } } };

  test.each([
    ['a provider that always fails', { faults: [{ status: 503 }] }],
    ['a slot that is taken', { concurrency: 1 }],
  ])('ends with a clear message against %s', async (_, provider) => {
    expect(await refusal(run({ provider, arms }))).toMatch(
      /^s, arm "spin", run 1, seed 1: a job retries with no wait.*Give the retry a backoff/,
    );
  });

  test('stops at the horizon if the network lets time pass', async () => {
    const [[metrics]] = await run({
      horizon: '10s',
      provider: { faults: [{ status: 503 }] },
      network: { latency: '5ms' },
      arms,
    });
    expect(metrics).toMatchObject({ pending: 2, requests: 2000 });
  });
});

describe('the versioned row', () => {
  const row = { service: 'versioned-row', network: { latency: '10ms' } };

  test('lets one of N clients in step through each round of four hops', async () => {
    const retry = { attempts: 'unlimited', on: 'all', backoff: 'none' };
    const [[metrics]] = await run({ ...row, workload: { herd: 10 }, arms: { a: { retry } } });
    expect(metrics).toMatchObject({ completed: 10, false_completions: 0, requests: 55, wall_ms: 400 });
  });

  test.each([
    [15, 0],
    [25, 2],
  ])('gives up at a timeout of %d ms, when %d writes have left', async (ms, requests) => {
    const [[metrics]] = await run({ ...row, arms: { a: { timeout: { total: `${ms}ms` } } } });
    expect(metrics).toMatchObject({ failed: 2, requests, wall_ms: ms });
  });
});
