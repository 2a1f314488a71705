import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../../cli/testing/command.ts';
import { clientNamed, probeClient } from '../../../tools/probe/probe.ts';
import { planArm, runArm } from '../testing/arms.ts';
import { installedSdk, SDKS } from './installed.ts';

const faults = (...rules) => ({ provider: { faults: rules } });
const waits = ({ attempts }) => attempts.slice(1).map((row, index) => row.sent_ms - attempts[index].sent_ms);

describe.each(['openai', 'anthropic', 'ai'])('%s', (client) => {
  test('reads an answer at the times that the provider sets', async () => {
    expect(await runArm({ client })).toMatchObject({
      completed: 1,
      chunks: 13,
      first_visible_ms: 60,
      wall_ms: 780,
    });
    expect(await runArm({ client, stream: false })).toMatchObject({ completed: 1, first_visible_ms: 780 });
  });

  test('gives the same run for the same seed, with each request under its own job', async () => {
    const scenario = { workload: { herd: 12 }, ...faults({ status: 503, rate: 0.5 }) };
    const first = await runArm({ client }, scenario);
    expect(await runArm({ client }, scenario)).toEqual(first);
    // The luck of a job's nth request is the same in every arm.
    const ours = await runArm({ retry: { attempts: 3 } }, scenario);
    const story = ({ attempts }) => attempts.map((row) => [row.job, row.attempt, row.status].join()).sort();
    expect(story(first)).toEqual(story(ours));
  });

  test('takes a cleanly cut stream for whole, which is counted', async () => {
    const cut = await runArm({ client }, { workload: { herd: 4 }, ...faults({ stream: 'close' }) });
    expect(cut).toMatchObject({ completed: 4, false_completions: 4 });
    expect(await runArm({ client }, faults({ stream: 'reset' }))).toMatchObject({
      partial: 1,
      network_errors: 1,
    });
    for (const stream of [true, false])
      expect(await runArm({ client, stream, maxTokens: 4 })).toMatchObject({
        degraded: 1,
        false_completions: 0,
      });
  });

  test('multiplies its retries with ours, and takes its own options', async () => {
    const down = faults({ status: 500 });
    expect((await runArm({ client, retry: { attempts: 4 } }, down)).requests).toBe(12);
    expect((await runArm({ client, clientOptions: { maxRetries: 5 } }, down)).requests).toBe(6);
    for (const timeout of [2000, '2s']) {
      const arm = { client, stream: false, clientOptions: { maxRetries: 0, timeout } };
      expect(await runArm(arm, faults({ connection: 'hang' }))).toMatchObject({ timeouts: 1, wall_ms: 2000 });
    }
  });

  test('tells our retry the status, the wait and an empty quota', async () => {
    const arm = { client, clientOptions: { maxRetries: 0 }, retry: { backoff: 'none' } };
    expect((await runArm(arm, faults({ status: 401 }))).requests).toBe(1);
    expect((await runArm(arm, faults({ status: 429, quota: true }))).requests).toBe(1);
    expect(waits(await runArm(arm, faults({ status: 429, retryAfter: '7s', first: 1 })))).toEqual([7000]);
  });

  test.each([
    [{ status: 429, quota: 'project_spend_limit_exceeded' }, 1],
    [{ status: 500, shouldRetry: false }, 1],
    [{ status: 400, shouldRetry: true }, 3],
    [{ stream: 'error', as: 400 }, 1],
    [{ stream: 'error' }, 3],
  ])('has what it throws under %j triaged as our own client would', async (fault, requests) => {
    const retry = { attempts: 3 };
    const causes = async (arm) =>
      (await runArm({ ...arm, retry }, faults(fault))).attempts.map(({ cause }) => cause);
    const theirs = await causes({ client, clientOptions: { maxRetries: 0 } });
    expect(theirs).toHaveLength(requests);
    expect(theirs).toEqual(await causes({ dialect: client === 'anthropic' ? client : 'openai' }));
  });

  test('is hedged to a spare as our own client is', async () => {
    const scenario = { providers: { main: { firstTokenDelay: '5s' }, spare: {} }, workload: { herd: 3 } };
    const policies = { route: { to: ['main', 'spare'] }, hedge: { after: '1s' } };
    const story = ({ attempts }) =>
      attempts.map((row) => [row.job, row.provider, row.reason, row.outcome, row.ended_ms].join()).sort();
    const theirs = await runArm({ client, ...policies }, scenario);
    expect(theirs).toMatchObject({ completed: 3, false_completions: 0, wall_ms: 1780, max_retries: 0 });
    expect(story(theirs)).toEqual(story(await runArm(policies, scenario)));
  });

  test('gets our first-text timer, which reasoning does not put off', async () => {
    const scenario = {
      provider: { streamReasoning: true, tokenDelay: '100ms' },
      workload: { herd: 1, reasoningTokens: 30 },
    };
    const timed = (firstText) => runArm({ client, timeout: { firstText, idle: '1s' } }, scenario);
    expect(await timed('2s')).toMatchObject({ completed: 0, wall_ms: 2000 });
    expect(await timed('3.5s')).toMatchObject({ completed: 1 });
  });

  test('gets our idle timer and our idempotency key', async () => {
    const idle = { client, timeout: { idle: '1s' } };
    expect(await runArm(idle, faults({ stream: 'stall', after: 5 }))).toMatchObject({
      partial: 1,
      wall_ms: 1300,
    });
    const pause = faults({ pause: '3s', after: 2, keepAlive: '500ms' });
    expect((await runArm(idle, pause)).failed).toBe(1);
    expect((await runArm({ client, timeout: { idle: '1s', keepAlives: true } }, pause)).completed).toBe(1);
    const impatient = { client, timeout: { total: '500ms' }, retry: { attempts: 3, backoff: 'none' } };
    expect(await runArm(impatient)).toMatchObject({ failed: 1, billed: 3 });
    expect(await runArm({ ...impatient, idempotencyKey: true })).toMatchObject({ completed: 1, billed: 1 });
  });

  test('meets the same counts on real sockets', async () => {
    const scenario = {
      workload: { herd: 6 },
      provider: {
        tokenDelay: '2ms',
        retryAfter: '20ms',
        faults: [
          { status: 429, first: 1 },
          { stream: 'close', rate: 0.5 },
        ],
      },
    };
    const { completed, requests, billed, false_completions } = await runArm({ client }, scenario);
    expect(false_completions).toBeGreaterThan(0);
    expect(await runArm({ client }, { ...scenario, clock: 'real' })).toMatchObject({
      completed,
      requests,
      billed,
      false_completions,
    });
  });

  test('is rightly vetted: watched like a module, it starts nothing real', async () => {
    const verdicts = await probeClient({ ...(await clientNamed(client)), isVetted: false });
    expect(verdicts.filter(({ passed }) => passed).length).toBeGreaterThan(15);
  });
});

test("backoffs are those of the SDKs' sources", async () => {
  const down = faults({ status: 500 });
  expect(waits(await runArm({ client: 'ai' }, down))).toEqual([2000, 4000]);
  const drawn = [];
  for (const run of [1, 2, 3]) drawn.push(waits(await runArm({ client: 'openai' }, { ...down, run })));
  for (const [first, second] of drawn) {
    expect(Math.abs(first - 437.5)).toBeLessThanOrEqual(62.5);
    expect(Math.abs(second - 875)).toBeLessThanOrEqual(125);
  }
  expect(new Set(drawn.flat()).size).toBe(6);
});

test('a missing SDK gets its install command', () => {
  expect(() => installedSdk(SDKS.get('ai'), {}, [scratch()])).toThrow('npm install ai @ai-sdk/openai');
});

test("the SDK of the scenario's project comes first", async () => {
  const project = scratch();
  const folder = join(project, 'node_modules', 'openai');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "version": "99.0.0" }');
  writeFileSync(join(folder, 'index.js'), 'exports.OpenAI = class { chat = {} };');
  expect(Object.keys((await planArm({ client: 'openai' }, {}, project)).inputs)).toEqual(['openai@99.0.0']);
});

test.each([
  [{ client: 'opnai' }, 'arms.arm.client: unknown client "opnai". Did you mean "openai"?'],
  [
    { client: 'openai', clientOptions: { maxRetrys: 1 } },
    'clientOptions.maxRetrys: unknown key "maxRetrys". Did you mean "maxRetries"?',
  ],
  [{ client: 'openai', clientOptions: { baseURL: 'http://127.0.0.1:0' } }, 'unknown key "baseURL"'],
  [{ client: 'ai', clientOptions: { timeout: { chunkMs: 'soon' } } }, 'clientOptions.timeout.chunkMs'],
  [{ clientOptions: { maxRetries: 1 } }, 'is for an SDK or a module'],
  [{ client: 'openai', dialect: 'anthropic' }, 'arms.arm.dialect: is for the built-in client'],
  [{ client: 'openai', acceptDone: true }, 'arms.arm.acceptDone: is for the built-in client'],
])('%j is refused', async (arm, message) => {
  await expect(planArm(arm)).rejects.toThrow(message);
});
