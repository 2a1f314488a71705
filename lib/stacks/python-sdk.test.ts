import { expect, test } from 'vitest';
import { armsOf } from '../../engine/run/testing/outcomes.ts';
import { planWith, refusal } from '../../engine/scenario/testing/scenarios.ts';

async function run(provider, arm = {}, herd = 1) {
  const scenario = { provider, workload: { herd }, arms: { a: { client: 'openai-python', ...arm } } };
  return (await armsOf(scenario)).a;
}

const gaps = ({ attempts }) =>
  attempts.slice(1).map(({ sent_ms }, index) => sent_ms - attempts[index].sent_ms);

test.each(['openai-python', 'anthropic-python'])(
  '%s doubles its wait from 0.5 s to 8 s, less up to a quarter',
  async (client) => {
    const waits = gaps(
      await run({ faults: [{ status: 500 }] }, { client, clientOptions: { max_retries: 6 } }),
    );
    expect(waits).toHaveLength(6);
    for (const [index, ceiling] of [500, 1000, 2000, 4000, 8000, 8000].entries()) {
      expect(waits[index]).toBeGreaterThanOrEqual(0.75 * ceiling);
      expect(waits[index]).toBeLessThan(ceiling);
    }
  },
);

test('Retry-After replaces the backoff, up to a minute', async () => {
  const waitAfter = async (retryAfter) => gaps(await run({ faults: [{ status: 429, retryAfter }] }))[0];
  expect(await waitAfter('120ms')).toBeCloseTo(120);
  expect(await waitAfter('60s')).toBeCloseTo(60_000);
  expect(await waitAfter('61s')).toBeLessThan(500);
});

test.each([
  [{ status: 409 }, 3],
  [{ status: 400 }, 1],
  [{ status: 429, quota: true }, 3],
  [{ status: 400, shouldRetry: true }, 3],
  [{ status: 503, shouldRetry: false }, 1],
  [{ connection: 'reset' }, 3],
  [{ connection: 'hang' }, 3],
  [{ stream: 'reset' }, 1],
  [{ stream: 'stall', after: 0 }, 1],
])('%j takes %i requests, by direct calls and over bytes', async (fault, requests) => {
  for (const lineEnding of ['lf', 'crlf'])
    expect(await run({ faults: [fault], lineEnding })).toMatchObject({ requests, failed: 1 });
});

test('the timeout is for each read, so it ends a long blocking call but not a long stream', async () => {
  const slow = { tokenDelay: '400ms' };
  const clientOptions = { timeout: 1 };
  expect(await run(slow, { clientOptions })).toMatchObject({ requests: 1, completed: 1 });
  expect(await run(slow, { clientOptions, stream: false })).toMatchObject({ requests: 3, failed: 1 });
  const pausing = { faults: [{ pause: '5s', keepAlive: '500ms' }] };
  expect(await run(pausing, { clientOptions })).toMatchObject({ requests: 1, completed: 1 });
});

test("the default timeout is 10 minutes, past the 5 of Node's fetch", async () => {
  const { wall_ms } = await run({ faults: [{ connection: 'hang' }] }, { clientOptions: { max_retries: 0 } });
  expect(wall_ms).toBe(600_000);
});

test('a stream that ends early but cleanly is a false completion', async () => {
  expect(await run({ faults: [{ stream: 'close' }] })).toMatchObject({ requests: 1, false_completions: 1 });
});

test('a client has 1,000 connections', async () => {
  expect(await run({ concurrency: 1000 }, {}, 1500)).toMatchObject({ rejected: 0, completed: 1500 });
});

test('our policies wrap it as a whole', async () => {
  const down = { faults: [{ status: 500 }] };
  expect(await run(down, { retry: { attempts: 4 } })).toMatchObject({ requests: 12 });
  expect(await run(down, { deadline: '600ms' })).toMatchObject({ requests: 2, wall_ms: 600 });
  const stalling = { faults: [{ stream: 'stall', after: 1 }], tokenDelay: '100ms' };
  expect(await run(stalling, { timeout: { idle: '1s' } })).toMatchObject({ wall_ms: 1100 });
});

test("Anthropic's SDK refuses a long blocking call unless it has a timeout", async () => {
  const arm = { client: 'anthropic-python', stream: false, maxTokens: 30_000 };
  expect(await refusal(planWith({ arms: { a: arm } }))).toContain('above 21,333');
  const { cells } = await planWith({ arms: { a: { ...arm, clientOptions: { timeout: 900 } } } });
  expect(cells[0].providers[0].dialect).toBe('anthropic');
});
