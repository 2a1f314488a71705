import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, scratch, tidegauge } from '../cli/testing/command.ts';
import { runArm } from '../runner/clients/testing/arms.ts';

const directory = join(ROOT, 'examples');
const hasPython = spawnSync('python3', ['--version']).status === 0;

describe.each([
  ['responses', 1],
  ['ai', 1],
  ['azure', 1],
  ['tool-loop', 2],
])('%s.mjs', (name, turns) => {
  const arm = { client: `./${name}.mjs` };

  test.each(['virtual', 'real'])('answers on the %s clock', async (clock) => {
    const scenario = { directory, clock, provider: { tokenDelay: '1ms' }, workload: { herd: 3 } };
    expect(await runArm(arm, scenario)).toMatchObject({
      completed: 3,
      false_completions: 0,
      requests: 3 * turns,
      max_retries: 0,
      wasted_tokens: 0,
    });
  });

  test('does not take a refusal for an answer', async () => {
    const provider = { faults: [{ stream: 'refusal' }] };
    expect(await runArm(arm, { directory, provider })).toMatchObject({ completed: 0, requests: 1 });
  });

  test('repeats exactly, with its own retries and their jitter', async () => {
    const scenario = { directory, provider: { faults: [{ status: 503, rate: 0.4 }] }, workload: { herd: 8 } };
    const first = await runArm(arm, scenario);
    expect(first.max_retries).toBeGreaterThan(0);
    expect(await runArm(arm, scenario)).toEqual(first);
    expect(await runArm(arm, { ...scenario, run: 2 })).not.toEqual(first);
  });
});

test.skipIf(!hasPython)('the Python client runs as an arm beside ours', async () => {
  const settings = [
    'provider.retryAfter=none',
    'arms.python.client.startup=100ms',
    'provider.concurrency=10',
  ];
  const { status, stdout, stderr } = await tidegauge([
    ...['run', join(directory, 'python.yaml'), '--clock', 'real', '--runs', '1', '--no-figures'],
    ...['--out', join(scratch(), 'out'), ...settings.flatMap((each) => ['--set', each])],
  ]);
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/Met: jobs completed .* has a mean of 12/);
  expect(stdout).toMatch(/^ +python +0% /m);
});
