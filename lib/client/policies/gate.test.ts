import { describe, expect, test } from 'vitest';
import { OK, refusal, withClient } from '../testing/scripted.ts';

const slow = () => ({ ...OK, ms: 100 });
/** How many attempts left at each moment. */
const waves = (sentAt) => [...new Set(sentAt)].map((time) => sentAt.filter((each) => each === time).length);

test('lets calls through in waves, first come first served', async () => {
  const order = [];
  const { sentAt } = await withClient({ gate: 3 }, slow, ({ ask }) =>
    Promise.all([0, 1, 2, 3, 4, 5, 6].map((index) => ask({ observer: { sent: () => order.push(index) } }))),
  );
  expect(sentAt).toEqual([0, 0, 0, 100, 100, 100, 200]);
  expect(order).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test('a retry gives up its slot while it waits, and queues again', async () => {
  const options = { gate: 1, retry: { backoff: 'constant', base: '10ms' } };
  const { sentAt } = await withClient(
    options,
    (n) => (n === 0 ? refusal(500) : slow()),
    ({ askMany }) => askMany(3),
  );
  expect(sentAt).toEqual([0, 0, 100, 200]);
});

test('a cancel frees its place, in the line or in flight', async () => {
  const { sentAt, result } = await withClient({ gate: 1 }, slow, ({ ask, cancelAt }) =>
    Promise.all([ask({ stop: cancelAt(30) }), ask({ stop: cancelAt(10) }), ask(), ask()]),
  );
  expect(result.map(({ kind }) => kind)).toEqual(['failed', 'failed', 'complete', 'complete']);
  expect(sentAt).toEqual([0, 30, 130]);
});

test("waiting at the gate is not charged to an attempt's timeout", async () => {
  const { result } = await withClient({ gate: 1, timeout: { total: '150ms' } }, slow, ({ askMany }) =>
    askMany(3),
  );
  expect(result).toEqual([OK, OK, OK]);
});

describe('an adaptive gate', () => {
  test('gains a slot for each round of successes, up to its max', async () => {
    const { sentAt } = await withClient({ gate: { start: 5, max: 8 } }, slow, ({ askMany }) => askMany(42));
    expect(waves(sentAt)).toEqual([5, 6, 7, 8, 8, 8]);
  });

  test.each([429, 503, 529])('halves once for each round of %d, down to its min', async (status) => {
    const { sentAt } = await withClient(
      { gate: { start: 16, min: 3, tolerance: 0 } },
      () => ({ ...refusal(status), ms: 100 }),
      ({ askMany }) => askMany(34),
    );
    expect(waves(sentAt)).toEqual([16, 8, 4, 3, 3]);
  });

  test('is unmoved by errors that are no sign of load', async () => {
    const { sentAt } = await withClient(
      { gate: {} },
      () => ({ ...refusal(400), ms: 100 }),
      ({ askMany }) => askMany(12),
    );
    expect(waves(sentAt)).toEqual([4, 4, 4]);
  });

  test('does not grow while most of its slots are idle', async () => {
    const { sentAt } = await withClient({ gate: {} }, slow, async ({ ask, askMany }) => {
      for (let call = 0; call < 20; call++) await ask();
      await askMany(5);
    });
    expect(waves(sentAt).slice(20)).toEqual([4, 1]);
  });
});
