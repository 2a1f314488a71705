import { describe, expect, test } from 'vitest';
import { Streams } from '../../time/random.ts';
import { failure } from '../outcome.ts';
import { OK, refusal, withClient } from '../testing/scripted.ts';

const to = ['a', 'b'];
const from = (answers) => (_n, _context, _clock, provider) => answers[provider] ?? OK;
const forGood = (status) => failure({ type: 'status', status, message: '', shouldRetry: false });

test.each([
  ['an overload', refusal(503), 'ab'],
  ['a bad key', refusal(401), 'ab'],
  ['no credit', failure({ type: 'no-credit', status: 402, message: '' }), 'ab'],
  ["a request above one provider's limit", forGood(429), 'ab'],
  ['a broken stream', failure({ type: 'unfinished' }, 'The'), 'ab'],
  ['a bad request', forGood(400), 'a'],
  ['a filter', failure({ type: 'filtered' }), 'a'],
  ['a cancel', failure({ type: 'cancelled' }), 'a'],
])('moves on only if another provider could mend it: %s', async (_, a, path) => {
  const run = await withClient({ route: { to } }, from({ a }));
  expect([run.path, run.result]).toEqual([path, path === 'a' ? a : OK]);
});

test('uncertain and partial keep a request from being paid for twice', async () => {
  const a = failure({ type: 'unfinished' }, 'The');
  expect((await withClient({ route: { to, partial: 'keep' } }, from({ a }))).result).toEqual(a);
  expect((await withClient({ route: { to, uncertain: 'stop' } }, from({ a: refusal(504) }))).path).toBe('a');
});

test("the client's retry repeats the route, and a provider's own comes before moving on", async () => {
  const options = { retry: { attempts: 2 }, route: { to, policies: { a: { retry: { attempts: 2 } } } } };
  const { path, attempts } = await withClient(options, () => refusal(503));
  expect(path).toBe('aabaab');
  expect(attempts.map(({ reason }) => reason)).toEqual([
    undefined,
    'retry',
    'failover',
    'retry',
    'retry',
    'failover',
  ]);
});

test("a retry is neither stopped by the spare's bad key nor early for anyone's Retry-After", async () => {
  const options = { retry: { attempts: 2, retryAfter: 'floor' }, route: { to: ['a', 'b', 'c'] } };
  const run = await withClient(
    options,
    from({ a: refusal(429, 9000), b: refusal(429, 1000), c: refusal(401) }),
  );
  expect(run.sentAt).toEqual([0, 0, 0, 9000, 9000, 9000]);
});

test('each provider has its own gate, breaker and limiter', async () => {
  const policies = { a: { limiter: { rpm: '2%', whenFull: 'refuse' } }, b: { gate: 1 } };
  const slow = () => ({ ...OK, ms: 100 });
  const spilled = await withClient({ gate: 9, route: { to, policies } }, slow, ({ askMany }) => askMany(4));
  expect([spilled.path, spilled.sentAt]).toEqual(['aabb', [0, 0, 0, 100]]);

  const inTurn = async ({ ask }) => [await ask(), await ask(), await ask()];
  const broken = await withClient(
    { breaker: { window: 2 }, route: { to } },
    from({ a: refusal(500) }),
    inTurn,
  );
  expect(broken.path).toBe('ababb');
});

describe('a cooldown', () => {
  const route = { to, cooldown: '5s' };
  const askingAt =
    (...times) =>
    ({ askAt }) =>
      Promise.all(times.map((ms) => askAt(ms)));

  test('lasts its own time, or a longer Retry-After', async () => {
    expect((await withClient({ route }, from({ a: refusal(503) }), askingAt(0, 4999, 5000))).path).toBe(
      'abbab',
    );
    expect((await withClient({ route }, from({ a: refusal(429, 8000) }), askingAt(0, 7999, 8000))).path).toBe(
      'abbab',
    );
  });

  test('does not follow a failure that is about the request', async () => {
    expect((await withClient({ route }, from({ a: forGood(429) }), askingAt(0, 1))).path).toBe('abab');
  });

  test('keeps to Retry-After when every provider has sent one', async () => {
    const answer = (n) => [refusal(429, 9000), refusal(429, 3000)][n] ?? OK;
    expect(await withClient({ route }, answer, askingAt(0, 1000))).toMatchObject({
      path: 'abb',
      sentAt: [0, 0, 3000],
    });
  });

  test('ends at a success, so that the provider that works takes the calls', async () => {
    const answer = (n) => (n < 3 ? refusal(503) : OK);
    expect((await withClient({ route }, answer, askingAt(0, 1, 2, 3))).path).toBe('ababbb');
  });

  test.each([
    [undefined, 'abbaa'],
    ['1h', 'abbba'],
  ])('for a wait of a day lasts maxCooldown: %s', async (maxCooldown, path) => {
    const answer = (n) => (n === 0 ? refusal(429, 86_400_000) : OK);
    const times = askingAt(0, 59_000, 60_000, 3_600_000);
    expect((await withClient({ route: { ...route, maxCooldown } }, answer, times)).path).toBe(path);
  });

  test('of all providers is ignored, but for Retry-After, unless told to wait or to fail', async () => {
    const answer = (n) => [refusal(429, 9000), refusal(503)][n] ?? OK;
    const tried = await withClient({ route }, answer, askingAt(0, 1000));
    expect([tried.path, tried.sentAt]).toEqual(['abb', [0, 0, 1000]]);
    const waiting = { ...route, whenAllCooling: 'wait' };
    const waited = await withClient({ route: waiting }, answer, askingAt(0, 1000));
    expect([waited.path, waited.sentAt, waited.result[1]]).toEqual(['abb', [0, 0, 5000], OK]);
    for (const options of [
      { route: { ...route, whenAllCooling: 'fail' } },
      { route: waiting, deadline: '2s' },
    ]) {
      const { result, endedAt } = await withClient(options, answer, askingAt(0, 1000));
      expect([result[1].cause, endedAt]).toEqual([{ type: 'breaker', retryAfterMs: 4000 }, 1000]);
    }
  });
});

test('weights give each provider its share, and a weight of 0 makes a spare', async () => {
  const random = Streams.fromSeed(1).random();
  const route = { to: ['c', 'a', 'b'], weights: { a: 3, c: 0 } };
  const { path } = await withClient(
    { route },
    () => OK,
    ({ askMany }) => askMany(2000, { random }),
  );
  expect(path).not.toContain('c');
  expect(Math.abs(path.replaceAll('b', '').length - 1500)).toBeLessThan(3 * Math.sqrt(2000 * 0.75 * 0.25));
  expect((await withClient({ route }, () => refusal(503))).path).toBe('abc');
});

test('fewest in flight avoids the slow provider', async () => {
  const run = await withClient(
    { route: { to, by: 'fewest-in-flight' } },
    from({ a: { ...OK, ms: 1000 }, b: { ...OK, ms: 10 } }),
    ({ askAt }) => Promise.all([0, 100, 200, 1100].map((ms) => askAt(ms, { random: () => 0 }))),
  );
  expect(run.path).toBe('abba');
});

test('a class has its own policies and route, and shares the rest', async () => {
  const options = {
    gate: 1,
    classes: { chat: { retry: { attempts: 2, backoff: 'none' } }, bulk: { route: { to: ['c'] } } },
  };
  const run = await withClient(
    options,
    () => ({ ...refusal(503), ms: 10 }),
    ({ ask }) => Promise.all([undefined, 'chat', 'bulk'].map((className) => ask({ className }))),
  );
  expect([run.path, run.sentAt]).toEqual(['acaa', [0, 0, 10, 20]]);
});
