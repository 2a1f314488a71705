import { expect, test } from 'vitest';
import { full, RETRY } from '../envelope/testing/envelopes.ts';
import { planWith, runsOf } from '../scenario/testing/scenarios.ts';

const TOLD_TO_WAIT = { runs: 1, provider: { faults: [{ status: 429, first: 1 }], retryAfter: '40s' } };
const RETRYING = { retry: {} };

async function runOf(workload, arm, keys = TOLD_TO_WAIT) {
  const [[run]] = await runsOf(await planWith({ ...keys, workload, arms: { arm } }));
  return run;
}

test.each([
  ['a workload, under retry', { herd: 1, deadline: '10s' }, RETRYING],
  ['a class, under retry', { classes: { chat: { herd: 1, deadline: '10s' } } }, RETRYING],
  ['a workload, under an envelope that retries', { herd: 1, deadline: '10s' }, { envelope: full(RETRY) }],
  ['a workload, under a queue', { herd: 1, deadline: '10s' }, { envelope: full() }],
])('the deadline of %s fails a job at once if the wait would outlast it', async (_, workload, arm) => {
  expect(await runOf(workload, arm)).toMatchObject({ failed: 1, cancelled: 0, requests: 1, wall_ms: 0 });
});

test('a wait that ends in time is slept out', async () => {
  expect(await runOf({ herd: 1, deadline: '50s' }, RETRYING)).toMatchObject({ completed: 1, requests: 2 });
});

test('a job that the limiter cannot let through in time does not wait for it', async () => {
  const run = await runOf({ herd: 2, deadline: '10s' }, { limiter: { rpm: 1 } }, { runs: 1 });
  expect(run).toMatchObject({ completed: 1, failed: 1, cancelled: 0, wall_ms: 780 });
});

test('the client cannot foresee a cancel, even one that comes before the deadline', async () => {
  const run = await runOf({ herd: 1, deadline: '50s' }, { ...RETRYING, cancelAfter: '10s' });
  expect(run).toMatchObject({ cancelled: 1, wall_ms: 10_000 });
});
