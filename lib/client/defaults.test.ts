// Each policy with no more than its required options, in whole runs against the mock provider.

import { describe, expect, test } from 'vitest';
import { armsOf } from '../../engine/run/testing/outcomes.ts';

const retry = {};
const tokenDelay = '20ms';
const steady = (perSecond, length, more) => ({ poisson: { perSecond, for: length }, ...more });
const FOUR = { providers: { a: {}, b: {}, c: {}, d: {} }, to: ['a', 'b', 'c', 'd'] };
const sharesOf = ({ providers, requests }) =>
  Object.values(providers).map((each) => each.requests / requests);

describe('an adaptive gate', () => {
  const gated = (provider, workload, more) =>
    armsOf({
      provider: { tokenDelay, ...provider },
      workload,
      arms: { open: { retry, ...more }, gated: { gate: {}, retry, ...more } },
    });

  test.each([
    [503, 0.02, 6, true],
    [503, 0.1, 6, true],
    [429, 0.05, 30, true],
    [503, 0.02, 3, false],
  ])(
    'ignores %d by chance at %d, with %d calls a second and stream: %s',
    async (status, rate, load, stream) => {
      const workload = steady(load, '3m', { outputTokens: 300 });
      const arms = await gated({ faults: [{ status, rate }] }, workload, { stream });
      expect(arms.gated.latency_p95_ms).toBeLessThan(arms.open.latency_p95_ms * 1.25);
    },
  );

  test.each([3, 20, 100])('finds a provider of %d slots, and keeps it busy', async (concurrency) => {
    const herd = concurrency * 30;
    const arms = await gated({ concurrency }, { herd, outputTokens: 50 });
    expect(arms.open.failed).toBeGreaterThan(herd / 2);
    expect(arms.gated.failed).toBe(0);
    expect(arms.gated.requests).toBeLessThan(herd * 1.3);
    // Thirty full waves would take 30 s.
    expect(arms.gated.wall_ms).toBeLessThan(45_000);
  });

  test('backs off from an overload that shows only as timeouts', async () => {
    const arms = await gated(
      { slowdown: '200ms' },
      { herd: 300, outputTokens: 50 },
      { timeout: { total: '10s' } },
    );
    expect(arms.open.failed).toBeGreaterThan(150);
    expect(arms.gated.failed).toBe(0);
  });

  test('opens again soon after an outage', async () => {
    const faults = [{ status: 503, from: '30s', until: '40s' }];
    const arms = await gated({ faults }, steady(6, '2m', { outputTokens: 300 }), { retry: { attempts: 12 } });
    expect(arms.gated.latency_p95_ms).toBeLessThan(arms.open.latency_p95_ms * 2.5);
  });
});

test.each(['1s', '20s'])(
  'requests that hang until %s hold nobody behind follow for longer',
  async (until) => {
    const { a } = await armsOf({
      provider: { tokenDelay, faults: [{ connection: 'hang', until }], limits: { rpm: 3000 } },
      workload: steady(4, '3m'),
      arms: { a: { limiter: { follow: true }, retry } },
    });
    expect(a.latency_p50_ms).toBeLessThan(1000);
  },
);

test('a chance failure does not shut the only provider that works', async () => {
  const route = { to: ['main', 'spare'], by: 'weight' };
  const { cooled, plain } = await armsOf({
    providers: {
      main: { faults: [{ status: 503, from: '10s', until: '100s' }] },
      spare: { faults: [{ status: 503, rate: 0.1 }] },
    },
    workload: steady(4, '2m'),
    arms: { cooled: { retry, route: { ...route, cooldown: '15s' } }, plain: { retry, route } },
  });
  expect(cooled.latency_p95_ms).toBeLessThan(plain.latency_p95_ms * 1.3);
  expect(cooled.requests).toBeLessThan(plain.requests * 0.9);
  expect(cooled.failed).toBe(0);
});

test('one wait of a day costs a provider a minute of its calls', async () => {
  const { a } = await armsOf({
    providers: { main: { faults: [{ status: 429, retryAfter: '24h', until: '2s' }] }, spare: {} },
    workload: steady(3, '10m'),
    arms: { a: { route: { to: ['main', 'spare'], cooldown: '5s' } } },
  });
  expect(sharesOf(a)[1]).toBeCloseTo(0.1, 1);
});

test('providers that are equally idle get equal shares', async () => {
  const { a } = await armsOf({
    providers: FOUR.providers,
    workload: steady(4, '5m', { clients: 30 }),
    arms: { a: { route: { to: FOUR.to, by: 'fewest-in-flight' } } },
  });
  for (const share of sharesOf(a)) expect(share).toBeCloseTo(0.25, 1);
});

describe('a sticky route', () => {
  const provider = { tokenDelay, cache: {}, price: { input: 3, output: 15 } };
  const users = { count: 100, for: '3m', think: '10s', turns: 6 };
  const workload = { users, clients: 3, inputTokens: 2000, outputTokens: 100 };
  const by = (rule, more) => ({ route: { to: FOUR.to, by: rule, ...more } });

  test('spreads the load, by weight if asked, at the cost of one provider', async () => {
    const arms = {
      one: by('order'),
      drawn: by('weight'),
      sticky: by('sticky'),
      weighted: by('sticky', { weights: { a: 3 } }),
    };
    const { one, drawn, sticky, weighted } = await armsOf({
      provider,
      providers: FOUR.providers,
      workload,
      arms,
    });
    expect(sticky.cost).toBeCloseTo(one.cost);
    expect(drawn.cost).toBeGreaterThan(one.cost * 1.3);
    for (const share of sharesOf(sticky)) expect(Math.abs(share - 0.25)).toBeLessThan(0.1);
    expect(Math.abs(sharesOf(weighted)[0] - 0.5)).toBeLessThan(0.1);
  });

  test("keeps a failing provider's conversations together on the next", async () => {
    const providers = { ...FOUR.providers, a: { faults: [{ status: 503 }] } };
    const arms = { one: by('order'), sticky: by('sticky', { cooldown: '10s' }) };
    const { one, sticky } = await armsOf({ provider, providers, workload, arms });
    expect(sticky.failed).toBe(0);
    expect(sticky.cost).toBeCloseTo(one.cost);
  });
});

test('a hedge does not double the load on a provider that is slow for everyone', async () => {
  const { a } = await armsOf({
    provider: { firstTokenDelay: '3s' },
    workload: steady(5, '2m'),
    arms: { a: { hedge: { after: '1s' } } },
  });
  expect(a.hedges / a.completed).toBeCloseTo(0.1, 1);
});

describe.each([
  ['directly', {}],
  ['as bytes', { lineEnding: 'crlf' }],
])('ten minutes of silence, sent %s', (_, wire) => {
  test.each([
    [{}, 0],
    [{ timeout: { total: '15m' } }, 1],
    [{ timeout: { total: '15m' }, stream: false }, 1],
    [{ timeout: { firstText: '15m', idle: '5s' } }, 1],
    [{ timeout: { total: '8m' } }, 0],
  ])('under %j completes %d', async (arm, completed) => {
    const { a } = await armsOf({
      provider: { firstTokenDelay: '10m', ...wire },
      workload: { herd: 1 },
      arms: { a: arm },
    });
    expect(a).toMatchObject({ completed, requests: 1 });
    if (!completed) expect(a.wall_ms).toBe(arm.timeout ? 480_000 : 300_000);
  });
});

test("an arm's rule for errors holds for the provider that it names alone", async () => {
  const faults = [{ status: 429, first: 1, body: { error: { code: 'insufficient_quota' } } }];
  const errors = [{ provider: 'a', code: 'insufficient_quota', as: 'retry' }];
  const scenario = { provider: { faults }, providers: { a: {}, b: {} }, workload: { herd: 5 } };
  const to = (name) => ({ retry, errors, route: { to: [name] } });
  const { a, b } = await armsOf({ ...scenario, arms: { a: to('a'), b: to('b') } });
  expect([a.completed, b.completed]).toEqual([5, 0]);
  await expect(
    armsOf({ ...scenario, arms: { a: { errors: [{ ...errors[0], provider: 'c' }] } } }),
  ).rejects.toThrow('errors.0.provider: there is no provider');
});
