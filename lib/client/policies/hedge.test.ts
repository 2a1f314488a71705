import { expect, test } from 'vitest';
import { exponential, Streams } from '../../time/random.ts';
import { failure } from '../outcome.ts';
import { OK, refusal, withClient } from '../testing/scripted.ts';

const hedge = { after: '1s' };
const route = { to: ['a', 'b'] };
const saying = (text, textMs, ms = textMs) => ({ ...OK, text, textMs, ms });
const inOrder =
  (...answers) =>
  (n) =>
    answers[n];

test('the first to give text wins, however long it then takes, and the loser is cancelled at once', async () => {
  const heard = [];
  const sent = (attempt) => ({ ended: (outcome) => heard.push([attempt, outcome.kind]) });
  const answers = inOrder(saying('slow', 2000), saying('quick', 500, 9000));
  const run = await withClient({ hedge, route }, answers, ({ ask }) => ask({ observer: { sent } }));
  expect(run.result.text).toBe('quick');
  expect(run.attempts).toMatchObject([
    { at: 0, endedAt: 1500 },
    { at: 1000, endedAt: 10_000 },
  ]);
  expect(heard).toEqual([
    [{ provider: 'a', reason: 'first', isCopy: false }, 'failed'],
    [{ provider: 'b', reason: 'hedge', isCopy: true }, 'complete'],
  ]);
});

test.each([
  ['text in time needs no copy', {}, [saying('one', 999, 5000)], 'a', 'one'],
  [
    'without a route the copy goes to the same provider',
    {},
    [saying('one', 1200), saying('two', 900)],
    'aa',
    'one',
  ],
  [
    'so it does at the end of a route',
    { route },
    [refusal(503), saying('one', 5000), saying('two', 1)],
    'abb',
    'two',
  ],
  ['a failed copy leaves the original', { route }, [saying('one', 5000), refusal(503)], 'ab', 'one'],
  [
    'a failed original leaves the copy',
    { route },
    [{ ...refusal(503), ms: 1100 }, saying('two', 900)],
    'ab',
    'two',
  ],
  ['an early failure is not hedged', {}, [refusal(503)], 'a', undefined],
  ['a copy that waits at the gate is never sent', { gate: 1 }, [saying('one', 3000)], 'a', 'one'],
  ['an empty answer wins too', {}, [saying('one', 5000), { ...OK, text: '' }], 'aa', ''],
])('%s', async (_, options, answers, path, text) => {
  const run = await withClient({ hedge, ...options }, inOrder(...answers));
  expect([run.path, run.result.text]).toEqual([path, text]);
});

test('a winner that breaks is retried, and the hedge used up no attempt', async () => {
  const broken = { ...failure({ type: 'unfinished' }, 'The'), textMs: 1, ms: 2 };
  const run = await withClient({ hedge, retry: { attempts: 2 } }, inOrder(saying('one', 5000), broken, OK));
  expect(run.result).toEqual(OK);
});

test("when both fail, the retry keeps to the copy's Retry-After too", async () => {
  const answers = inOrder({ ...refusal(503), ms: 2000 }, refusal(429, 9000), OK);
  const run = await withClient({ hedge, retry: { retryAfter: 'floor' } }, answers);
  expect(run.sentAt).toEqual([0, 1000, 11_000]);
});

test('a deadline ends both', async () => {
  const run = await withClient({ hedge, deadline: '3s' }, () => saying('late', 9000));
  expect(run).toMatchObject({ result: { cause: { timer: 'deadline' } }, sentAt: [0, 1000], endedAt: 3000 });
});

test('a budget bounds the copies in a slow spell', async () => {
  const options = { hedge: { ...hedge, budget: { burst: 4 } } };
  const run = await withClient(
    options,
    () => saying('late', 9000),
    ({ askMany }) => askMany(50),
  );
  expect(run.attempts).toHaveLength(53);
});

test.each([
  ['1s', Math.exp(-1)],
  ['p90', 0.1],
])('after %s, copies and late answers are as many as the closed form says', async (after, survival) => {
  const calls = 3000;
  const random = Streams.fromSeed(2).random();
  const { attempts, result } = await withClient(
    { hedge: { after, budget: 'unlimited' } },
    () => saying('ok', exponential(random, 1000)),
    async ({ ask, clock }) => {
      let late = 0;
      for (let call = 0; call < calls; call++) {
        const start = clock.now();
        await ask();
        if (clock.now() - start > 3000) late++;
      }
      return late;
    },
  );
  const expectShare = (count, share) =>
    expect(Math.abs(count - calls * share)).toBeLessThan(3 * Math.sqrt(calls * share));
  expectShare(attempts.length - calls, survival);
  // S(t) × S(t − h), where S(t − h) = S(t) ÷ S(h) for exponential times.
  expectShare(result, Math.exp(-3) ** 2 / survival);
});
