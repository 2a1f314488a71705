import { expect, test } from 'vitest';
import { readLimitHeaders } from '../dialects/limit-headers.ts';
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
        ({ askAt }) => Promise.all([askAt(0), askAt(1000)]),
      ),
    );
  expect(await after(refusal(429))).toEqual([0, 1]);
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

test('with a line, refused tokens come back at the rate of the limit, and not if tokens were short', async () => {
  const after = async (message) => {
    const answer = (n) => (n < 6 ? failure({ type: 'status', status: 429, message }) : OK);
    return seconds(await withClient({ limiter: { tpm: 60 } }, answer, ({ askMany }) => askMany(8))).slice(6);
  };
  expect(await after('Too many at once.')).toEqual([10, 20]);
  expect(await after('Rate limit reached on tokens per min.')).toEqual([60, 60]);
});

test.each([
  ['per', { rpm: 12, per: '10s' }, {}, [0, 0, 10, 10]],
  ['per, for a request above its share', { tpm: 30, per: '1s' }, {}, [0, 1, 2, 60]],
  ['inputTpm', { inputTpm: 30 }, { maxTokens: 500 }, [0, 0, 0, 60]],
  ['outputTpm', { outputTpm: 100 }, { maxTokens: 50 }, [0, 0, 60, 60]],
  ["a share of the provider's limit", { rpm: '3%' }, {}, [0, 0, 0, 60]],
])('paces by %s', async (_, limiter, request, times) => {
  expect(
    seconds(
      await withClient(
        { limiter },
        () => OK,
        ({ askMany }) => askMany(4, request),
      ),
    ),
  ).toEqual(times);
});

test('output that nobody estimated counts once it is known', async () => {
  const answer = () => ({ ...OK, usage: { inputTokens: 10, outputTokens: 150 } });
  const run = await withClient({ limiter: { outputTpm: 100 } }, answer, async ({ ask }) => [
    await ask(),
    await ask(),
  ]);
  expect(seconds(run)).toEqual([0, 60]);
});

test.each([
  [{}, [0, 0, 0]],
  [{ shared: true }, [0, 0, 60]],
  [{ shared: true, roundTrip: '1s' }, [1, 1, 61]],
])('three clients with %j', async (sharing, times) => {
  const run = await withClient(
    { limiter: { rpm: 2, ...sharing } },
    () => OK,
    ({ client }) => Promise.all([client()(), client()(), client()()]),
  );
  expect(seconds(run)).toEqual(times);
});

test.each([{ gate: 1 }, { limiter: { rpm: 1 } }])(
  'priority, then arrival, orders the line of %j',
  async (options) => {
    const order = [];
    await withClient(
      options,
      () => ({ ...OK, ms: 10 }),
      ({ ask }) =>
        Promise.all(
          [0, -1, undefined, 2, 0, 2].map((priority, index) =>
            ask({ priority, observer: { sent: () => order.push(index) } }),
          ),
        ),
    );
    expect(order).toEqual([0, 3, 5, 2, 4, 1]);
  },
);

test.each([
  [{ 'x-ratelimit-limit-requests': '60', 'x-ratelimit-remaining-requests': '4' }, [0, 1, 1, 2]],
  [
    { 'anthropic-ratelimit-input-tokens-limit': '600', 'anthropic-ratelimit-input-tokens-remaining': '0' },
    [0, 4, 5, 6],
  ],
  [{ 'x-ratelimit-limit-requests': '-1', 'x-ratelimit-remaining-requests': 'soon' }, [0, 1, 1, 1]],
  [{}, [0, 1, 1, 1]],
])('sends one attempt, and then follows the headers %j', async (headers, times) => {
  const answer = (n, { onLimits }, clock) => {
    if (n === 0) clock.after(1000, () => onLimits(readLimitHeaders(new Headers(headers))));
    return { ...OK, ms: 2000 };
  };
  expect(
    seconds(await withClient({ limiter: { follow: true } }, answer, ({ askMany }) => askMany(4))),
  ).toEqual(times);
});
