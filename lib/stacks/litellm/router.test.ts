import { expect, test } from 'vitest';
import { armsOf } from '../../../engine/run/testing/outcomes.ts';

const down = (status, more) => ({ faults: [{ status, ...more }] });
const deployment = (model_name, litellm_params = {}) => ({ model_name, litellm_params });
const TWO_GROUPS = [deployment('a'), deployment('b')];
const ONE_GROUP = [deployment('a'), deployment('a')];
const fallbacks = [{ a: ['b'] }];
const STEADY = { poisson: { perSecond: 20, for: '20s' } };

/** `sent` has the requests to each provider. */
async function run(providers, clientOptions, workload = { herd: 1 }, arm = { stream: false }) {
  const { a } = await armsOf({
    providers,
    workload,
    arms: { a: { client: 'litellm', clientOptions, ...arm } },
  });
  return { ...a, sent: Object.values(a.providers).map(({ requests }) => requests) };
}

test('a lone deployment is retried with waits, and waited for once more before the fallback', async () => {
  const { sent, attempts } = await run(
    { x: down(503), y: {} },
    { model_list: TWO_GROUPS, router_settings: { fallbacks } },
  );
  expect(sent).toEqual([3, 1]);
  for (const [index, least] of [500, 1000, 2000].entries()) {
    const wait = attempts[index + 1].sent_ms - attempts[index].sent_ms;
    expect(wait).toBeGreaterThanOrEqual(least);
    expect(wait).toBeLessThan(least + 750);
  }
});

test('it reads retry-after, but not retry-after-ms or x-should-retry', async () => {
  const waitAfter = async (retryAfterFormat) => {
    const x = { ...down(429, { retryAfter: '20s', shouldRetry: false }), retryAfterFormat };
    return (await run({ x }, { model_list: [deployment('a')] })).attempts[1].sent_ms;
  };
  expect(await waitAfter('seconds')).toBeGreaterThanOrEqual(20_000);
  expect(await waitAfter('ms')).toBeLessThan(1250);
});

test('a group of several is retried at once', async () => {
  const result = await run({ x: down(500), y: down(500) }, { model_list: ONE_GROUP });
  expect(result).toMatchObject({ requests: 3, wall_ms: 0 });
});

test('a 429 cools one of several, for as long as it asks, but never a lone one', async () => {
  const providers = { x: down(429, { retryAfter: '30s' }), y: {} };
  expect((await run(providers, { model_list: ONE_GROUP }, STEADY)).sent[0]).toBe(1);
  const lone = await run(providers, { model_list: TWO_GROUPS, router_settings: { fallbacks } }, { herd: 10 });
  expect(lone.sent).toEqual([30, 10]);
  const router_settings = { disable_cooldowns: true };
  expect((await run(providers, { model_list: ONE_GROUP, router_settings }, STEADY)).sent[0]).toBeGreaterThan(
    200,
  );
});

test.each([
  [{ allowed_fails: 0 }, {}, 1],
  [{ allowed_fails: 4 }, {}, 5],
  [{ allowed_fails: 3 }, {}, 'all'],
  [{}, { allowed_fails: 1 }, 'all'],
  [{ allowed_fails: 3 }, { allowed_fails: 1 }, 4],
])('with %j and %j, a lone deployment gets %s requests', async (router, litellm_settings, requests) => {
  const router_settings = { ...router, num_retries: 0, cooldown_time: 60 };
  const result = await run(
    { x: down(500) },
    { model_list: [deployment('a')], router_settings, litellm_settings },
    STEADY,
  );
  expect(result.requests).toBe(requests === 'all' ? result.jobs : requests);
});

test("litellm_settings' num_retries overrules the router's", async () => {
  const options = {
    model_list: [deployment('a')],
    router_settings: { num_retries: 5 },
    litellm_settings: { num_retries: 1 },
  };
  expect((await run({ x: down(500) }, options)).sent).toEqual([2]);
});

test.each(['weight', 'rpm', 'tpm'])('%s shares out the calls', async (key) => {
  const model_list = [deployment('a', { [key]: 90_000 }), deployment('a', { [key]: 10_000 })];
  const { sent } = await run({ x: {}, y: {} }, { model_list }, { herd: 2000 });
  expect(sent[1] / 2000).toBeCloseTo(0.1, 1);
});

test('model_info.id chooses the provider, and a group that no call reaches needs none', async () => {
  const model_list = [{ model_name: 'a', model_info: { id: 'y' } }, deployment('b'), deployment('c')];
  expect((await run({ x: {}, y: {} }, { model_list })).sent).toEqual([0, 1]);
});

test('a blocking call holds its parallel slot to the end, and a stream only until its headers', async () => {
  const providers = { x: { tokenDelay: '100ms' } };
  const options = { model_list: [deployment('a', { max_parallel_requests: 2 })] };
  expect((await run(providers, options, { herd: 6 })).wall_ms).toBe(3 * 1300);
  expect((await run(providers, options, { herd: 6 }, { stream: true })).wall_ms).toBe(1300);
  const hurried = await run(providers, options, { herd: 6 }, { stream: false, deadline: '2s' });
  expect(hurried).toMatchObject({ requests: 4, completed: 2 });
});

test('a broken stream falls back without a retry, but one that stalls does not', async () => {
  const options = { model_list: TWO_GROUPS, router_settings: { fallbacks, stream_timeout: 2 } };
  const after = (stream) => run({ x: { faults: [{ stream, after: 0 }] }, y: {} }, options, undefined, {});
  expect(await after('error')).toMatchObject({ sent: [1, 1], completed: 1 });
  expect(await after('stall')).toMatchObject({ sent: [1, 0], failed: 1, wall_ms: 2000 });
});

test('fallbacks that go round in a circle end at max_fallbacks', async () => {
  const router_settings = { num_retries: 0, fallbacks: [{ a: ['b'] }, { b: ['a'] }] };
  const result = await run({ x: down(500), y: down(500) }, { model_list: TWO_GROUPS, router_settings });
  expect(result.sent).toEqual([3, 3]);
});

test('a prompt over the context goes to its own fallbacks, and other errors to the default ones', async () => {
  const options = {
    model_list: [...TWO_GROUPS, deployment('c')],
    litellm_settings: { default_fallbacks: ['b'], context_window_fallbacks: [{ a: ['c'] }] },
  };
  expect((await run({ x: { contextWindow: 10 }, y: {}, z: {} }, options)).sent).toEqual([1, 0, 1]);
  expect((await run({ x: down(400), y: {}, z: {} }, options)).sent).toEqual([1, 1, 0]);
});
