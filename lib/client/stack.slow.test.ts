// Seeded properties of random stacks of policies.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Streams } from '../time/random.ts';
import { failure } from './outcome.ts';
import { OK, refusal, withClient } from './testing/scripted.ts';

const stacks = (requiredKeys, overrides) =>
  fc.record(
    {
      deadline: fc.constantFrom('3s', '90s'),
      retry: fc.record({ attempts: fc.integer({ min: 1, max: 4 }), on: fc.constantFrom('triage', 'all') }),
      hedge: fc.record({ after: fc.constantFrom('0ms', '300ms', 'p50') }),
      route: fc.record(
        {
          to: fc.shuffledSubarray(['a', 'b', 'c'], { minLength: 1 }),
          by: fc.constantFrom('weight', 'fewest-in-flight'),
          cooldown: fc.constant('2s'),
          whenAllCooling: fc.constant('fail'),
        },
        { requiredKeys: ['to'] },
      ),
      gate: fc.constantFrom(1, 5, {}),
      breaker: fc.constant({ window: 4 }),
      limiter: fc.constantFrom(
        { rpm: 30, window: 'bucket' },
        { tpm: 200, per: '10s' },
        { rpm: '20%', shared: true, roundTrip: '5ms' },
        { tpm: 100, whenFull: 'refuse' },
        { follow: true },
      ),
      timeout: fc.constant({ total: '900ms' }),
      ...overrides,
    },
    { requiredKeys },
  );
const holds = (arbitrary, property) =>
  fc.assert(fc.asyncProperty(arbitrary, fc.nat(), property), { seed: 11, numRuns: 100 });
const CALLS = 40;

const ENDINGS = [
  OK,
  OK,
  OK,
  refusal(503),
  refusal(429, 4000),
  refusal(400),
  failure({ type: 'unfinished' }, 'The'),
];

test('every call ends by its deadline, with nothing open, and only a winner is heard', () =>
  holds(stacks([]), async (options, seed) => {
    const random = Streams.fromSeed(seed).random();
    const answer = () => {
      const ending = ENDINGS[Math.floor(random() * ENDINGS.length)];
      const ms = random() * 1000;
      return { ...ending, ms, textMs: ending.text && ms * random() };
    };
    const { attempts } = await withClient(options, answer, ({ ask, clock, cancelAt }) =>
      Promise.all(
        Array.from({ length: CALLS }, async (_, index) => {
          const stop = index % 5 === 0 ? cancelAt(random() * 2000) : undefined;
          await clock.sleep(random() * 2000);
          const dueAt = clock.now() + Number.parseInt(options.deadline ?? '86400', 10) * 1000;
          const open = new Map();
          const sent = (attempt) => {
            open.set(attempt, false);
            const text = () => expect([...open.set(attempt, true).values()].filter(Boolean)).toHaveLength(1);
            return { text, ended: () => open.delete(attempt) };
          };
          await ask({ stop, random, priority: index % 3, observer: { sent } });
          expect(open.size).toBe(0);
          expect(clock.now()).toBeLessThanOrEqual(dueAt);
        }),
      ).then(() => clock.sleep(2000)),
    );
    if (typeof options.gate !== 'number') return;
    for (const { provider, at } of attempts) {
      const inFlight = attempts.filter(
        (other) => other.provider === provider && other.at <= at && at < other.endedAt,
      );
      expect(inFlight.length).toBeLessThanOrEqual(options.gate);
    }
  }));

test('nothing is sent while a breaker is open', () =>
  holds(
    stacks(['breaker', 'limiter'], { breaker: fc.constant({ window: 4, cooldown: '24h' }) }),
    async (options, seed) => {
      const random = Streams.fromSeed(seed).random();
      const { attempts } = await withClient(
        // An attempt that a deadline ends is not counted by the breaker.
        { ...options, deadline: undefined },
        () => ({ ...refusal(503), ms: 1 + random() * 800 }),
        ({ askMany }) => askMany(CALLS, { random }),
      );
      for (const name of ['a', 'b', 'c']) {
        const own = attempts.filter(({ provider }) => provider === name);
        const openedAt = own.map(({ endedAt }) => endedAt).sort((x, y) => x - y)[3];
        expect(own.filter(({ at }) => at > openedAt)).toEqual([]);
      }
    },
  ));

test('no run of refusals lets more than twice the limit through a token limiter', () =>
  holds(
    stacks(['limiter'], { limiter: fc.constant({ tpm: 50 }), gate: fc.constant(undefined) }),
    async (options, seed) => {
      const status = [429, 500, 503][seed % 3];
      const { attempts } = await withClient(
        options,
        () => ({ ...refusal(status), ms: 10 }),
        ({ askMany }) => askMany(CALLS),
      );
      const first = attempts.filter(({ provider, at }) => provider === attempts[0].provider && at < 60_000);
      expect(first.length).toBeLessThanOrEqual(10);
    },
  ));

test('what the provider refuses for good is sent to it once, whatever the retry', () =>
  holds(stacks(['retry'], { hedge: fc.constant(undefined) }), async (options) => {
    const { path } = await withClient(options, () =>
      failure({ type: 'status', status: 429, message: '', shouldRetry: false }),
    );
    expect([...path].sort()).toEqual([...(options.route?.to ?? ['a'])].sort());
  }));
