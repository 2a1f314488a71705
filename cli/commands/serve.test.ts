import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runCommand } from '../program.ts';
import { scratch, tidegauge } from '../testing/command.ts';

const fileOf = (text) => join(scratch({ 'mock.yaml': text }), 'mock.yaml');

test.each([
  ['providr: {}', 'mock.yaml:1:1: providr: unknown key "providr". Did you mean "provider"?'],
  ['provider:\n  tokenDelay: 60', 'mock.yaml:2:3: provider.tokenDelay: 60 has no unit'],
  ['workload: { outputTokens: -1 }', 'workload.outputTokens'],
  ['providers:\n  main: { tokenDelay: 60 }', 'mock.yaml:2:11: providers.main.tokenDelay'],
])('refuses %j', async (text, message) => {
  expect(await tidegauge(['serve', fileOf(text), '--port', '0'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test("serves each of a file's providers, with the workload's length of answer", async () => {
  const file = fileOf(`
    provider: { tokenDelay: 0ms }
    providers: { main: { faults: [{ status: 503, model: large }] }, spare: {} }
    workload: { outputTokens: 40, reasoningTokens: 2 }`);
  const signals = {};
  let stdout = '';
  const done = runCommand(['serve', file, '--port', '0', '--json'], {
    out: (text) => {
      stdout += text;
    },
    err() {},
    hasColour: false,
    onSignal: (name, handle) => Object.assign(signals, { [name]: handle }),
  });
  try {
    await vi.waitFor(() => expect(stdout).toMatch('\n'), { timeout: 30_000 });
    const { url, providers } = JSON.parse(stdout);
    const ask = async (origin, model) => {
      const init = {
        method: 'POST',
        headers: { 'api-key': 'key' },
        body: JSON.stringify({ model, input: 'Hi' }),
      };
      const response = await fetch(`${origin}/v1/responses`, init);
      return (await response.json()).usage?.output_tokens ?? response.status;
    };
    expect(url).toBe(providers.main);
    expect([await ask(url, 'large'), await ask(url, 'small'), await ask(providers.spare, 'large')]).toEqual([
      503, 42, 42,
    ]);
  } finally {
    signals.SIGTERM?.();
  }
  expect(await done).toBe(0);
});
