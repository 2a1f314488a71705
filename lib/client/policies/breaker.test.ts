import { expect, test } from 'vitest';
import { failure } from '../outcome.ts';
import { OK, refusal, withClient } from '../testing/scripted.ts';

const breaker = { window: 4, failureRate: 0.5, cooldown: '3s' };

/** One call a second. `answers` has a letter for each attempt: . success, x 500, b 400. */
async function secondsSent(answers, calls) {
  const outcomes = { '.': OK, x: refusal(500), b: refusal(400) };
  const { sentAt } = await withClient(
    { breaker },
    (n) => outcomes[answers[n] ?? '.'],
    async ({ ask, clock }) => {
      for (let call = 0; call < calls; call++) await ask().then(() => clock.sleep(1000));
    },
  );
  return sentAt.map((ms) => ms / 1000);
}

test.each([
  ['opens only on a full window, and a good trial closes it', 'xxxx', [0, 1, 2, 3, 6, 7, 8, 9]],
  ['a failed trial opens it again', '.x.xx', [0, 1, 2, 3, 6, 9]],
  ['old failures slide out of the window', 'x...x...x', [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]],
  ["the caller's own mistakes do not count", 'bbbbbb', [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]],
])('%s', async (_, answers, expected) => {
  expect(await secondsSent(answers, 10)).toEqual(expected);
});

test('an open breaker ends the retries, and says for how long', async () => {
  const run = await withClient({ breaker, retry: { attempts: 9, backoff: 'constant' } }, () => refusal(500));
  expect(run).toMatchObject({
    sentAt: [0, 200, 400, 600],
    result: failure({ type: 'breaker', retryAfterMs: 2800 }),
  });
});

test('one trial at a time, and a cancelled one makes room for the next', async () => {
  const answer = (n) => (n < 4 ? refusal(500) : { ...OK, ms: 100 });
  const { result } = await withClient({ breaker }, answer, async ({ ask, askMany, cancelAt, clock }) => {
    await askMany(4);
    await clock.sleep(3000);
    await ask({ stop: cancelAt(3050) });
    return askMany(2);
  });
  expect(result).toEqual([OK, failure({ type: 'breaker', retryAfterMs: 0 })]);
});

test('opens at exactly its share of failures', async () => {
  const { sentAt } = await withClient(
    { breaker: { window: 25, failureRate: 0.28 } },
    (n) => (n < 7 ? refusal(500) : OK),
    async ({ ask }) => {
      for (let call = 0; call < 26; call++) await ask();
    },
  );
  expect(sentAt).toHaveLength(25);
});
