import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { sourceOf } from '../../engine/scenario/source.ts';
import { loadPlan } from './load.ts';

const directory = mkdtempSync(join(tmpdir(), 'tidegauge-config-'));
afterAll(() => rmSync(directory, { recursive: true }));

const MODELS = 'model_list: [{ model_name: a }]\n';
const scenario = {
  workload: { herd: 1 },
  arms: { a: { client: 'litellm', clientOptions: { config: 'config.yaml' } } },
};

test.each([
  [`${MODELS}general_settings:\n  master_key:sk-hush`, 'general_settings: must be a set of keys'],
  ['model_list:\n  - model_name: a\n    litellm_params:\n      api_key:sk-hush', 'must be a set of keys'],
  ['model_list:\n  - api_base:https://hush.invalid', 'model_list.0: must be a set of keys'],
  [`${MODELS}router_settings:\n  redis_password: "\\Uhush"`, 'config.yaml:3:20'],
  ['model_list:\n  api_key:sk-hush', 'model_list: must be a list'],
  [`${MODELS}general_settings: { master_key:sk-hush }`, 'config.yaml:2:21: "master_key" needs a space'],
  [`${MODELS}router_settings:\n  redis_password: *hush`, 'config.yaml:3:19: no anchor'],
  [`${MODELS}router_settings:\n  redis_password: >hush`, 'config.yaml:3:20'],
  [`${MODELS}router_settings:\n  redis_password: ]hush`, 'config.yaml:3:19'],
])('a slip in a config is placed, and its secret is not quoted: %j', async (text, place) => {
  writeFileSync(join(directory, 'config.yaml'), text);
  const { message } = await loadPlan(sourceOf(scenario, 'slip', directory)).catch((error) => error);
  expect(message).not.toContain('hush');
  expect(message).toContain(place);
});
