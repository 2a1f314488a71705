import { expect, test } from 'vitest';
import { planWith, refusal } from '../scenario/testing/scenarios.ts';
import { armsOf } from './testing/outcomes.ts';

const ONE_USER = {
  users: { count: 1, for: '1m', think: '5s', turns: 3 },
  inputTokens: 100,
  outputTokens: 10,
};
const inputsOf = ({ attempts }, count) => attempts.slice(0, count).map((row) => row.input_tokens);

test('N users who think for Z and wait for R send N ÷ (Z + R) turns a second', async () => {
  const users = { count: 40, for: '400s', think: { distribution: 'exponential', mean: '6s' } };
  const arms = { quick: { provider: { tokenDelay: '200ms' } }, slow: { provider: { tokenDelay: '1s' } } };
  const { quick, slow } = await armsOf({ workload: { users, outputTokens: 10 }, arms });
  expect(quick.jobs / 400 / (40 / 8)).toBeCloseTo(1, 1);
  expect(slow.jobs / 400 / (40 / 16)).toBeCloseTo(1, 1);
});

test('a turn carries the conversation so far, and a step the steps before it', async () => {
  expect(inputsOf((await armsOf({ workload: ONE_USER })).a, 4)).toEqual([100, 210, 320, 100]);
  const steps = [{ name: 'ask' }, { name: 'tool', inputTokens: 5 }];
  expect(inputsOf((await armsOf({ workload: { ...ONE_USER, steps } })).a, 4)).toEqual([100, 115, 225, 240]);
});

test('a failed turn adds nothing to the conversation', async () => {
  const { a } = await armsOf({ workload: ONE_USER, provider: { faults: [{ status: 500, until: '5s' }] } });
  expect(inputsOf(a, 3)).toEqual([100, 100, 210]);
});

test('arms of different speeds meet the same sizes and faults, turn by turn', async () => {
  const { quick, slow } = await armsOf({
    provider: { faults: [{ status: 500, rate: 0.3 }] },
    workload: {
      users: { count: 5, for: '2m', think: '2s' },
      inputTokens: { distribution: 'uniform', min: 1, max: 1e6 },
    },
    arms: { quick: {}, slow: { provider: { tokenDelay: '500ms' } } },
  });
  const turnsOf = ({ attempts }) => attempts.map((row) => `${row.input_tokens} ${row.status}`);
  expect(slow.failed).toBeGreaterThan(10);
  expect(slow.jobs).toBeLessThan(quick.jobs / 2);
  expect(turnsOf(quick)).toEqual(expect.arrayContaining(turnsOf(slow)));
});

test('a user out of patience sends the same turn again, and the first counts as failed', async () => {
  const workload = { ...ONE_USER, users: { ...ONE_USER.users, patience: '8s' } };
  const { a } = await armsOf({ workload, provider: { faults: [{ connection: 'hang', until: '5s' }] } });
  expect(inputsOf(a, 3)).toEqual([100, 100, 210]);
  expect(a.attempts[1].sent_ms - a.attempts[0].sent_ms).toBeCloseTo(8000, 1);
  expect(a).toMatchObject({ failed: 1, cancelled: 1, max_retries: 0 });
});

test('the previous prompt is read from the cache, and a failover loses it', async () => {
  const scenario = {
    provider: { cache: { minTokens: 1, read: 0.1 }, price: { input: 1e6 } },
    workload: { ...ONE_USER, users: { count: 1, for: '15s', think: '5s', turns: 9 } },
    arms: { a: { route: { to: ['main', 'spare'] } } },
  };
  const { a: calm } = await armsOf({ ...scenario, providers: { main: {}, spare: {} } });
  expect(calm).toMatchObject({ jobs: 3, cached_tokens: 310, cost: 630 - 310 * 0.9 });
  const faults = [{ status: 503, from: `${Math.floor(calm.attempts[2].sent_ms)}ms` }];
  expect((await armsOf({ ...scenario, providers: { main: { faults }, spare: {} } })).a.cached_tokens).toBe(
    100,
  );
});

test.each([
  [{ think: '0ms' }, 'workload.users.think: users who never wait'],
  [{ think: undefined }, 'workload.users.think: users who never wait'],
  [{ count: 100_001 }, 'must be at most 100,000'],
  [{ turns: 1001 }, 'must be at most 1,000'],
  [{ count: 100_000, for: '1h' }, 'the limit is 5,000,000'],
])('users with %j are refused', async (keys, message) => {
  expect(await refusal(planWith({ workload: { users: { ...ONE_USER.users, ...keys } } }))).toContain(message);
});

test('a conversation that would outgrow a call is refused, unless there is no time for its turns', async () => {
  const planFor = (time) =>
    planWith({
      workload: { users: { count: 1, for: time, think: '1s', turns: 1000 }, inputTokens: 100_000 },
    });
  expect(await refusal(planFor('1h'))).toContain('the limit for a call is 10,000,000');
  expect((await planFor('1m')).cells).toHaveLength(1);
});
