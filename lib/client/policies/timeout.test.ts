import { describe, expect, test } from 'vitest';
import { failure } from '../outcome.ts';
import { OK, refusal, withClient } from '../testing/scripted.ts';

const timedOut = (timer) => failure({ type: 'timeout', timer });
const endless = () => ({ ...OK, ms: 1e9 });

/** Signs of life at these times, and then silence. */
const signs =
  (times, sign = 'event') =>
  (_, { watchdog }, clock) => {
    for (const time of times) clock.at(time, () => watchdog.heard(sign));
    return endless();
  };

test.each([
  [{ total: '1s', idle: '500ms' }, signs([400, 800]), 'total', 1000],
  [{ firstEvent: '300ms', idle: '100ms' }, signs([]), 'first-event', 300],
  [{ firstEvent: '300ms', idle: '100ms' }, signs([250, 340]), 'idle', 440],
  [{ firstEvent: '300ms', total: '9s' }, signs([250]), 'total', 9000],
  [{ firstText: '300ms', idle: '100ms' }, signs([]), 'first-text', 300],
  [{ firstText: '300ms', idle: '100ms' }, signs([0]), 'first-text', 300],
  [{ firstText: '300ms', idle: '100ms' }, signs([90, 180, 270], 'reasoning'), 'first-text', 300],
  [{ firstText: '300ms', idle: '100ms' }, signs([150], 'reasoning'), 'idle', 250],
  [{ idle: '100ms' }, signs([]), 'idle', 100],
  [{ idle: '100ms' }, signs([50, 90], 'keep-alive'), 'idle', 100],
  [{ idle: '100ms', keepAlives: true }, signs([50, 90], 'keep-alive'), 'idle', 190],
])('%j, case %#', async (timeout, answer, timer, endedAt) => {
  expect(await withClient({ timeout }, answer)).toMatchObject({ result: timedOut(timer), endedAt });
});

test('an idle timer leaves a blocking call alone', async () => {
  expect(
    (await withClient({ timeout: { idle: '1s' } }, endless, ({ ask }) => ask({ stream: false }))).result,
  ).toEqual(OK);
});

test("a user's cancel is told from a timeout", async () => {
  const { result } = await withClient(
    { deadline: '2s', timeout: { total: '1s' } },
    endless,
    ({ ask, cancelAt }) => ask({ stop: cancelAt(10) }),
  );
  expect(result).toEqual(failure({ type: 'cancelled' }));
});

test('a timeout is retried, with fresh timers', async () => {
  const options = { timeout: { total: '1s' }, retry: { backoff: 'constant' } };
  const run = await withClient(options, (n) => (n < 2 ? endless() : { ...OK, ms: 900 }));
  expect(run).toMatchObject({ result: OK, sentAt: [0, 1200, 2400] });
});

describe('a deadline', () => {
  test.each([
    ['an attempt', { retry: { on: 'all' } }, endless, 2],
    ['a wait for tokens that might have come back', { limiter: { tpm: 10 } }, endless, 1],
    ['a wait at the gate', { gate: 1 }, endless, 1],
  ])('ends %s', async (_, options, answer, attempts) => {
    const { result, endedAt, sentAt } = await withClient(
      { deadline: '5s', ...options },
      answer,
      ({ askMany }) => askMany(2),
    );
    expect([result, endedAt]).toEqual([[timedOut('deadline'), timedOut('deadline')], 5000]);
    expect(sentAt).toHaveLength(attempts);
  });

  test.each([
    ['Retry-After', { retry: {} }, refusal(429, 1_800_000), refusal(429, 1_800_000).cause],
    ['a backoff', { retry: { backoff: 'constant', base: '5s' } }, refusal(503), refusal(503).cause],
    [
      'the limiter',
      { retry: { backoff: 'none' }, limiter: { rpm: 1 } },
      refusal(500),
      { type: 'limiter', retryAfterMs: 60_000 },
    ],
  ])('is not slept out when %s is sure to outlast it', async (_, options, answer, cause) => {
    const run = await withClient({ deadline: '5s', ...options }, () => answer);
    expect(run).toMatchObject({ result: { kind: 'failed', cause }, sentAt: [0], endedAt: 0 });
  });

  test('leaves alone a wait that ends before it', async () => {
    const options = { deadline: '5s', retry: { retryAfter: 'floor' } };
    const run = await withClient(options, (n) => (n === 0 ? refusal(429, 4999) : OK));
    expect(run).toMatchObject({ result: OK, sentAt: [0, 4999] });
  });
});
