import { describe, expect, test } from 'vitest';
import { failure } from '../outcome.ts';
import { OK, refusal, withClient } from '../testing/scripted.ts';

const always = (outcome) => () => outcome;

describe('backoff, with every draw at 0.25', () => {
  test.each([
    ['none', [0, 0, 0, 0, 0]],
    ['constant', [200, 200, 200, 200, 200]],
    ['exponential', [200, 400, 800, 1000, 1000]],
    ['full-jitter', [50, 100, 200, 250, 250]],
    ['equal-jitter', [125, 250, 500, 625, 625]],
    ['decorrelated', [300, 375, 431.25, 473.4375, 505.078125]],
  ])('%s waits %j', async (backoff, expected) => {
    const { gaps } = await withClient({ retry: { backoff, cap: '1s' } }, always(refusal(500)), ({ ask }) =>
      ask({ random: () => 0.25 }),
    );
    expect(gaps).toEqual(expected);
  });

  test('decorrelated stops at the cap', async () => {
    const { gaps } = await withClient(
      { retry: { backoff: 'decorrelated', cap: '1s' } },
      always(refusal(500)),
      ({ ask }) => ask({ random: () => 1 }),
    );
    expect(gaps).toEqual([600, 1000, 1000, 1000, 1000]);
  });

  test.each([
    ['0ms', 0],
    ['200ms', 20_000],
  ])('stays finite after 1,100 doublings of %s', async (base, last) => {
    const retry = { attempts: 'unlimited', backoff: 'exponential', base };
    const { gaps, result } = await withClient({ retry }, (n) => (n < 1100 ? refusal(500) : OK));
    expect([result, gaps.at(-1)]).toEqual([OK, last]);
  });
});

test('does not sleep after the last attempt', async () => {
  const { sentAt, endedAt, result } = await withClient(
    { retry: { backoff: 'exponential' } },
    always(refusal(500)),
  );
  expect([sentAt.length, endedAt, result]).toEqual([6, 6200, refusal(500)]);
});

test.each([
  ['ignore', [200, 400, 800, 1600]],
  ['floor', [1000, 1000, 1000, 1600]],
  ['add', [1200, 1400, 1800, 2600]],
  [undefined, [1200, 1400, 1800, 2600]],
])('retryAfter: %s waits %j', async (retryAfter, expected) => {
  const { gaps } = await withClient(
    { retry: { attempts: 5, backoff: 'exponential', retryAfter } },
    always(refusal(429, 1000)),
  );
  expect(gaps).toEqual(expected);
});

test('the cap does not shorten Retry-After', async () => {
  const { gaps } = await withClient(
    { retry: { attempts: 2, cap: '1s', retryAfter: 'floor' } },
    always(refusal(503, 90_000)),
  );
  expect(gaps).toEqual([90_000]);
});

const network = (sent) => failure({ type: 'network', message: '', sent });
test.each([
  // Attempts under: triage, on: all, uncertain: stop, partial: keep.
  ...[400, 401, 403, 404, 409, 422].map((status) => [status, refusal(status), [1, 2, 1, 1]]),
  ...[408, 429, 500, 503, 529].map((status) => [status, refusal(status), [2, 2, 2, 2]]),
  ...[502, 504].map((status) => [status, refusal(status), [2, 2, 1, 2]]),
  ['no credit', failure({ type: 'no-credit', status: 429, message: '' }), [1, 2, 1, 1]],
  ['a timeout', failure({ type: 'timeout', timer: 'total' }), [2, 2, 1, 2]],
  ['a refused connection', network(false), [2, 2, 2, 2]],
  ['a lost connection', network(true), [2, 2, 1, 2]],
  ['a broken stream', failure({ type: 'unfinished' }, 'A tide'), [2, 2, 1, 1]],
  ['a filtered answer', failure({ type: 'filtered' }), [1, 2, 1, 1]],
  ['a cancel', failure({ type: 'cancelled' }), [1, 1, 1, 1]],
  ['a cut by max_tokens', { kind: 'truncated', text: 'A' }, [1, 1, 1, 1]],
])('whether to retry %s', async (_, outcome, expected) => {
  const runs = [{}, { on: 'all' }, { uncertain: 'stop' }, { partial: 'keep' }].map((options) =>
    withClient({ retry: { attempts: 2, ...options } }, always(outcome)),
  );
  expect((await Promise.all(runs)).map(({ sentAt }) => sentAt.length)).toEqual(expected);
});

test('layers multiply, the outermost first', async () => {
  const retry = [
    { attempts: 2, backoff: 'constant', base: '1s' },
    { attempts: 3, backoff: 'constant', base: '10ms' },
  ];
  expect((await withClient({ retry }, always(refusal(500)))).gaps).toEqual([10, 10, 1000, 10, 10]);
});

test('a cancel ends a wait at once, and keeps the partial text', async () => {
  const { result, endedAt } = await withClient(
    { retry: {} },
    always(failure({ type: 'unfinished' }, 'A tide')),
    ({ ask, cancelAt }) => ask({ stop: cancelAt(30) }),
  );
  expect([result, endedAt]).toEqual([failure({ type: 'cancelled' }, 'A tide'), 30]);
});

test('one idempotency key for all attempts of a call, and another for the next call', async () => {
  const keys = [];
  const answer = (_, { idempotencyKey }) => {
    keys.push(idempotencyKey);
    return refusal(500);
  };
  await withClient({ idempotencyKey: true, retry: [{ attempts: 2 }, { attempts: 2 }] }, answer, ({ ask }) =>
    ask().then(() => ask()),
  );
  expect(keys).toEqual([...Array(4).fill(keys[0]), ...Array(4).fill(keys[4])]);
  expect(keys[0]).not.toBe(keys[4]);
});

describe('across calls', () => {
  async function attemptsOfEach(retry, answer, calls) {
    const attempts = Array(calls).fill(0);
    await withClient({ retry }, answer, async ({ ask }) => {
      for (const index of attempts.keys()) await ask({ observer: { sent: () => attempts[index]++ } });
    });
    return attempts;
  }

  test('a budget spends its savings, then allows its ratio', async () => {
    const retry = { attempts: 3, budget: { ratio: 0.25, burst: 4 } };
    expect(await attemptsOfEach(retry, always(refusal(500)), 10)).toEqual([3, 3, 1, 1, 1, 2, 1, 1, 1, 2]);
  });

  test('maxFailureRate stops retries once failures are common', async () => {
    const retry = { attempts: 3, maxFailureRate: 0.25 };
    expect(await attemptsOfEach(retry, (n) => (n < 3 ? OK : refusal(500)), 5)).toEqual([1, 1, 1, 2, 1]);
  });
});
