import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, tidegauge } from '../testing/command.ts';

const CONFIG = `
model_list:
  - model_name: chat
    litellm_params: { model: azure/hush, api_key: sk-hush, api_base: 'https://hush.invalid', rpm: 600 }
    model_info: { base_model: hush }
  - model_name: spare
    litellm_params: { model: bedrock/hush, aws_secret_access_key: hush, extra_headers: { key: hush } }
router_settings:
  num_retries: 0
  redis_password: hush
  retry_policy: { TimeoutErrorRetries: 1 }
litellm_settings: { drop_params: true, fallbacks: [{ chat: [spare] }] }
general_settings: { master_key: hush, database_url: 'postgres://hush' }
environment_variables: { KEY: hush }
`;
const SCENARIO = `
runs: 5
provider: { tokenDelay: 1ms, faults: [{ status: 500, first: 1 }] }
providers: { main: {}, spare: {} }
workload: { herd: 5 }
arms:
  sdk: { client: openai-python, clientOptions: { api_key: sk-hush, base_url: 'https://hush.invalid' } }
  router:
    client: litellm
    clientOptions: { config: ./config.yaml, router_settings: { retry_policy: null, redis_url: hush } }
expect: [{ metric: error_rate, max: 0 }]
tune: { minimize: requests }
`;

const project = () => scratch({ 'config.yaml': CONFIG, 'stack.yaml': SCENARIO });

function textUnder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  expect(files.length).toBeGreaterThan(0);
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('');
}

const RETRIES = 'arms.router.clientOptions.router_settings.num_retries';
const QUICK = ['--workers', '1', '--out', 'out'];

test('a config runs on both clocks, with settings over it, and leaves no key or URL behind', async () => {
  const cwd = project();
  const flags = ['--set', `${RETRIES}=1`, '--clock', 'both', '--real-runs', '1', '--no-figures', ...QUICK];
  const { status, stdout, stderr } = await tidegauge(['run', 'stack.yaml', ...flags], { cwd });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("a model of Python's litellm 1.82.6");
  expect(stdout + stderr + textUnder(join(cwd, 'out'))).not.toContain('hush');
});

test("tune answers in the router's own settings, and best.yaml stands alone", async () => {
  const cwd = project();
  const { status, stdout, stderr } = await tidegauge(['tune', 'stack.yaml', ...QUICK], { cwd });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('num_retries');
  expect(stdout).toContain("a model of Python's litellm 1.82.6");
  expect(stdout + stderr + textUnder(join(cwd, 'out'))).not.toContain('hush');
  writeFileSync(join(cwd, 'config.yaml'), '');
  const best = await tidegauge(['run', 'out/best.yaml', '--no-figures', '--workers', '1'], { cwd });
  expect(best.status, best.stderr).toBe(0);
});

test('a playground has the settings, and no key or URL', async () => {
  const cwd = project();
  const { status, stderr } = await tidegauge(['playground', 'stack.yaml', '--out', 'out/page.html'], { cwd });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const page = textUnder(join(cwd, 'out'));
  expect(page.includes('model_name: spare')).toBe(true);
  expect(/\bhush\b/.test(page)).toBe(false);
});
