import { expect, test } from 'vitest';
import { failure } from '../outcome.ts';
import { OK, refusal, withClient } from '../testing/scripted.ts';

const seconds = ({ sentAt }) => sentAt.map((ms) => ms / 1000);
const used = (outputTokens) => () => ({ ...OK, ms: 1000, usage: { inputTokens: 10, outputTokens } });

test.each([
  [{ rpm: 2 }, [0, 0, 60, 60, 120]],
  [{ rpm: 2, window: 'bucket' }, [0, 0, 30, 60, 90]],
  [{ tpm: 30 }, [0, 0, 0, 60, 60]],
  [{ rpm: 2, tpm: 10 }, [0, 60, 120, 180, 240]],
])('%j sends at %j s', async (limiter, expected) => {
  expect(
    seconds(
      await withClient(
        { limiter },
        () => OK,
        ({ askMany }) => askMany(5),
      ),
    ),
  ).toEqual(expected);
});

test('retries pass through it again', async () => {
  const options = { limiter: { rpm: 2 }, retry: { attempts: 5, backoff: 'none' } };
  expect(seconds(await withClient(options, () => refusal(500)))).toEqual([0, 0, 60, 60, 120]);
});

test.each([
  ['used', [0, 1, 2]],
  ['reserved', [0, 60, 120]],
  ['larger', [0, 0, 60]],
])('charge: %s', async (charge, expected) => {
  const run = await withClient({ limiter: { tpm: 100, charge } }, used(5), ({ askMany }) =>
    askMany(3, { maxTokens: 50 }),
  );
  expect(seconds(run)).toEqual(expected);
});

test('an answer longer than expected holds the next call back', async () => {
  expect(
    seconds(await withClient({ limiter: { tpm: 100 } }, used(85), ({ ask }) => ask().then(() => ask()))),
  ).toEqual([0, 60]);
});

test('a refusal gives its tokens back, and an attempt that may have run does not', async () => {
  const after = async (outcome) =>
    seconds(
      await withClient(
        { limiter: { tpm: 10 } },
        () => outcome,
        ({ askMany }) => askMany(2),
      ),
    );
  // Its one token in a thousand takes a thousandth of a minute to come back.
  expect(await after(refusal(429))).toEqual([0, 60]);
  expect(await after(failure({ type: 'timeout', timer: 'total' }))).toEqual([0, 60]);
});

test('a small call does not overtake a large one, but moves up when that one leaves', async () => {
  const run = await withClient(
    { limiter: { tpm: 100 } },
    () => OK,
    ({ ask, cancelAt }) =>
      Promise.all([ask({ inputTokens: 50 }), ask({ inputTokens: 90, stop: cancelAt(5000) }), ask()]),
  );
  expect(seconds(run)).toEqual([0, 5]);
});

test('a call that can never fit fails at once, unretried', async () => {
  const run = await withClient({ limiter: { tpm: 5 }, retry: { on: 'all' } }, () => OK);
  expect(run).toMatchObject({ result: failure({ type: 'limiter' }), sentAt: [], endedAt: 0 });
});

test('whenFull: refuse says when there will be room', async () => {
  const { result } = await withClient(
    { limiter: { rpm: 1, whenFull: 'refuse' } },
    () => OK,
    ({ askMany }) => askMany(2),
  );
  expect(result).toEqual([OK, failure({ type: 'limiter', retryAfterMs: 60_000 })]);
});
