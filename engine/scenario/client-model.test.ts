import { expect, test } from 'vitest';
import { routedProviders } from '../judge/load.ts';
import { planWith, refusal, runsOf } from './testing/scenarios.ts';

const model_list = [{ model_name: 'a' }];
const router = (clientOptions, arm = {}) => ({ arms: { a: { client: 'litellm', clientOptions, ...arm } } });

test('a plan says which release its arm is a model of', async () => {
  const { restsOn } = await planWith(router({ model_list }));
  expect(restsOn.map(({ text }) => text.en)).toEqual([
    expect.stringContaining("a model of Python's litellm 1.82.6"),
  ]);
});

test("a library's own settings can be swept", async () => {
  const plan = await planWith({
    runs: 1,
    provider: { faults: [{ status: 500 }] },
    workload: { herd: 1 },
    arms: { a: { client: 'openai-python' } },
    sweep: { 'arms.a.clientOptions.max_retries': [0, 4] },
  });
  expect((await runsOf(plan)).map(([{ requests }]) => requests)).toEqual([1, 5]);
});

test("a router's limits and prices are those of every provider that it can reach", async () => {
  const options = {
    model_list: ['a', 'b', 'c'].map((model_name) => ({ model_name })),
    router_settings: { fallbacks: [{ a: ['c'] }] },
  };
  const { cells } = await planWith({ providers: { x: {}, y: {}, z: {} }, ...router(options) });
  expect(routedProviders(cells[0]).map(({ name }) => name)).toEqual(['x', 'z']);
});

test.each([
  [{ router_settings: { retry_policy: { TimeoutErrorRetries: 1 } } }, '"retry_policy" is not modelled'],
  [{ router_settings: { num_retry: 1 } }, 'Did you mean "num_retries"?'],
  [
    { router_settings: { routing_strategy: 'least-busy' } },
    'routing_strategy: only simple-shuffle is modelled',
  ],
  [{ router_settings: { enable_pre_call_checks: true } }, '"enable_pre_call_checks" is not modelled'],
  [{ router_settings: { timeout: '30s' } }, 'timeout: must be a number'],
  [{ router_settings: { fallbacks: [{ a: ['aa'] }] } }, 'a fallback names "aa", which is no model_name'],
  [{ litellm_settings: { cache: true } }, '"cache" is not modelled'],
  [{ general_settings: { max_parallel_requests: 5 } }, '"max_parallel_requests" is not modelled'],
  [
    { model_list: [{ model_name: 'a', litellm_params: { max_retries: 2 } }] },
    '"max_retries" is not modelled',
  ],
  [
    { model_list: [...model_list, ...model_list] },
    'model_list.1: this is deployment 2, but the scenario has one',
  ],
  [{ model_list: undefined }, 'model_list: is missing'],
  [{ config: './config.yaml' }, 'only the tidegauge command can read'],
])('%j is refused', async (options, message) => {
  expect(await refusal(planWith(router({ model_list, ...options })))).toContain(message);
});

test('a setting that is switched off is not refused', async () => {
  const off = {
    router_settings: { enable_pre_call_checks: false, content_policy_fallbacks: [], retry_policy: null },
  };
  const { cells } = await planWith(router({ model_list, ...off }));
  expect(cells[0].arm.clientOptions).toEqual({ model_list, router_settings: {} });
});

test('a router takes no route', async () => {
  const scenario = { providers: { x: {} }, ...router({ model_list }, { route: { to: ['x'] } }) };
  expect(await refusal(planWith(scenario))).toContain('litellm chooses the provider itself');
});

test('a key in a setting or a sweep is refused, since those are stored as they were typed', async () => {
  const path = 'arms.a.clientOptions.model_list.0.litellm_params.api_key';
  const scenario = router({ model_list });
  expect(await refusal(planWith(scenario, `${path}=sk-1`))).toContain('"api_key" is never used or stored');
  expect(await refusal(planWith({ ...scenario, sweep: { [path]: ['sk-1'] } }))).toContain('never used');
  expect(await refusal(planWith(scenario, 'arms.a.clientOptions.config=b.yaml'))).toContain('an arm');
});
