// The policies against the mock provider, in whole runs.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { full, RETRY } from '../../engine/envelope/testing/envelopes.ts';
import { planWith, runsOf } from '../../engine/scenario/testing/scenarios.ts';

/** The metrics of each arm's first run. */
async function run(provider, workload, arms, seed = 1) {
  const cells = await runsOf(await planWith({ runs: 1, seed, provider, workload, arms }));
  return cells.map(([metrics]) => metrics);
}
const VARIED = { inputTokens: 500, outputTokens: { distribution: 'lognormal', mean: 300, sd: 300 } };

test("one 429 does not empty a token limiter's line", async () => {
  const limiter = { tpm: 95_000 };
  const provider = { tokenDelay: '20ms', limits: { tpm: 100_000 } };
  const [paced, retried] = await run(
    provider,
    { herd: 1000, ...VARIED },
    { a: { limiter }, b: { limiter, retry: {} } },
  );
  expect(paced.failed).toBeGreaterThan(0);
  expect(paced.failed).toBeLessThanOrEqual(50);
  expect(retried.failed).toBe(0);
});

test("a limiter just under the provider's limit fails few jobs, whatever is around it", () => {
  const window = fc.constantFrom('bucket', 'fixed', 'sliding');
  const others = fc.record(
    {
      gate: fc.constantFrom(1, 30, {}),
      retry: fc.constant({ attempts: 2 }),
      timeout: fc.constant({ idle: '5s' }),
      stream: fc.constant(false),
    },
    { requiredKeys: [] },
  );
  const limits = fc.constantFrom(
    { tpm: 100_000 },
    { rpm: 100 },
    { inputTpm: 50_000 },
    { rpm: 120, per: '1s' },
  );
  const property = fc.asyncProperty(
    window,
    limits,
    others,
    fc.nat(),
    async (window, limits, others, seed) => {
      const under = Object.entries(limits).map(([key, limit]) => [key, key === 'per' ? limit : limit * 0.9]);
      const arms = { a: { ...others, limiter: Object.fromEntries(under) } };
      const provider = { tokenDelay: '1ms', limits: { ...limits, window } };
      const [{ failed }] = await run(provider, { herd: 400, ...VARIED }, arms, seed);
      expect(failed).toBeLessThanOrEqual(limits.tpm ? 20 : 0);
    },
  );
  return fc.assert(property, { seed: 11, numRuns: 25 });
});

test('calls that wait in the limiter are not sent to a provider that the breaker has given up on', async () => {
  const provider = { tokenDelay: '1ms', faults: [{ status: 503, from: '10s' }] };
  const arms = { a: { breaker: {}, limiter: { rpm: 120, window: 'bucket' } } };
  const [{ requests, completed }] = await run(provider, { herd: 600 }, arms);
  // 120 at once and 2 a second until the outage, and then the 10 failures that open the breaker.
  expect([completed, requests]).toEqual([139, 149]);
});

test('a Retry-After beyond the deadline fails the call at once', async () => {
  const arms = { a: { retry: {}, deadline: '1m' } };
  const [metrics] = await run({ faults: [{ status: 429, retryAfter: '1h' }] }, { herd: 1 }, arms);
  expect(metrics).toMatchObject({ failed: 1, requests: 1, wall_ms: 0 });
});

test('a Retry-After of over 10 minutes fails the call at once, unless the caller has said that it can wait', async () => {
  const arms = {
    usual: { retry: {} },
    ignoring: { retry: { retryAfter: 'ignore', backoff: 'constant', base: '2s' } },
    unlimited: { retry: { attempts: 'unlimited' } },
    patient: { retry: {}, deadline: '1h' },
  };
  const faults = [{ status: 429, retryAfter: '11m', until: '1s' }];
  const [usual, ...others] = await run({ faults }, { herd: 1 }, arms);
  expect(usual).toMatchObject({ failed: 1, requests: 1, wall_ms: 0 });
  expect(others.map(({ completed }) => completed)).toEqual([1, 1, 1]);
});

test('with a tolerance, an adaptive gate keeps up through random 503s and still yields to overload', async () => {
  const retry = { attempts: 20 };
  const arms = {
    open: { retry },
    wary: { retry, gate: { tolerance: 0 } },
    tolerant: { retry, gate: { tolerance: 0.1 } },
  };
  const workload = { poisson: { perSecond: 10, for: '3m' }, outputTokens: 100 };
  const [open, wary, tolerant] = await run(
    { tokenDelay: '20ms', faults: [{ status: 503, rate: 0.02 }] },
    workload,
    arms,
  );
  expect(wary.wall_ms).toBeGreaterThan(1.5 * open.wall_ms);
  expect(tolerant.wall_ms).toBeLessThan(1.05 * open.wall_ms);

  const [flooding, , yielding] = await run(
    { tokenDelay: '20ms', concurrency: 8 },
    { herd: 300, outputTokens: 100 },
    arms,
  );
  expect(yielding.failed).toBe(0);
  expect(yielding.requests).toBeLessThan(flooding.requests / 4);
});

test.each([
  ['1s', 5],
  ['10s', 50],
])('300 a minute enforced every %s refuses a burst, unless it is paced the same way', async (per, fit) => {
  const arms = { minute: { limiter: { rpm: 300 } }, period: { limiter: { rpm: 300, per } } };
  const results = await run({ limits: { rpm: 300, per } }, { herd: 100 }, arms);
  expect(results.map(({ completed }) => completed)).toEqual([fit, 100]);
});

test('a limiter that counts refunds as its provider does gets through reserved calls within a minute', async () => {
  const limits = { tpm: 32_000, charge: 'reserved', refund: true };
  const arms = {
    refunded: { maxTokens: 4000, limiter: limits },
    kept: { maxTokens: 4000, limiter: { ...limits, refund: false } },
  };
  const workload = { herd: 100, inputTokens: 20, outputTokens: 100 };
  const [refunded, kept] = await run({ tokenDelay: '20ms', limits }, workload, arms);
  expect(refunded).toMatchObject({ completed: 100, requests: 100 });
  expect(refunded.wall_ms).toBeLessThan(60_000);
  expect(kept.wall_ms).toBeGreaterThan(600_000);
});

test.each([{ retry: { attempts: 'unlimited' } }, { retry: [{ on: 'all' }, {}] }, { envelope: full(RETRY) }])(
  'a request above a whole limit is sent once by %j',
  async (arm) => {
    const [metrics] = await run({ limits: { inputTpm: 1000 } }, { herd: 1, inputTokens: 2000 }, { arm });
    expect(metrics).toMatchObject({ requests: 1, failed: 1 });
  },
);

test('with a priority, chat gets past a batch that would take every token', async () => {
  const failedWith = async (priority) => {
    const chat = { poisson: { perSecond: 0.5, for: '1m' }, inputTokens: 500, deadline: '20s', priority };
    const workload = { classes: { chat, batch: { herd: 60, inputTokens: 2000 } } };
    const [{ failed }] = await run({ limits: { tpm: 60_000 } }, workload, { a: { limiter: { tpm: '95%' } } });
    return failed;
  };
  expect(await failedWith(0)).toBeGreaterThan(15);
  expect(await failedWith(1)).toBe(0);
});
