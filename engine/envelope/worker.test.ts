import { describe, expect, test } from 'vitest';
import { full, QUEUE, RETRY, without } from './testing/envelopes.ts';
import { pluck, refusingUntil, shift, TOO_MANY } from './testing/shift.ts';

const status = (code) => ({ type: 'status', status: code, message: '' });
const preserving = (...preserve) => full(QUEUE, { preserve });

describe('signal', () => {
  const causes = [
    [429, TOO_MANY],
    ['overload', status(503)],
    ['overload', status(529)],
    ['limiter', { type: 'limiter', retryAfterMs: 10 }],
    ['breaker', { type: 'breaker', retryAfterMs: 0 }],
  ];

  test.each(causes)('%s holds an item on %j, and no other signal does', async (name, cause) => {
    const stateWith = async (signal) =>
      (await shift(full(QUEUE, { signal }), { refuse: refusingUntil(1, cause) })).endings[0].state;
    expect(await stateWith([name])).toBe('completed');
    expect(await stateWith(full().signal.filter((other) => other !== name))).toBe('failed');
  });

  test.each([
    ['401', status(401)],
    ['500', status(500)],
    ['no-credit', { type: 'no-credit', status: 429, message: '' }],
    ['limiter', { type: 'limiter' }],
  ])('%s, which waiting cannot be trusted to mend, fails at once', async (reason, cause) => {
    const { endings } = await shift(full({ kind: 'degrade', tag: 'plain', otherwise: QUEUE }), {
      steps: [{ optional: true }],
      refuse: () => cause,
    });
    expect(endings).toEqual([{ id: 1, at: 0, state: 'failed', reason }]);
  });
});

test('without a disposition, a refused item vanishes', async () => {
  const seen = await shift(without('disposition'), { refuse: () => TOO_MANY });
  expect(seen).toMatchObject({ endings: [], open: [], alerts: [], vanished: [1] });
});

describe('preserve', () => {
  test('the item survives a crash', async () => {
    const options = { arrivals: [0, 10], refuse: refusingUntil(100), crashes: [[50, 1000]] };
    expect(await shift(full(), options)).toMatchObject({
      endings: [
        { id: 1, at: 1150 },
        { id: 2, at: 1250 },
      ],
      vanished: [],
    });
    expect(await shift(without('preserve'), options)).toMatchObject({ endings: [], vanished: [1, 2] });
  });

  test('position keeps a refused item ahead of later ones', async () => {
    const options = { arrivals: [0, 10, 20], refuse: refusingUntil(300) };
    expect(pluck((await shift(preserving('item', 'position'), options)).served, 'id')).toEqual([1, 2, 3]);
    expect(pluck((await shift(preserving('item'), options)).served, 'id')).toEqual([2, 3, 1]);
  });

  test('steps are not done again after a refusal', async () => {
    const options = { steps: [{}, {}], refuse: ({ at }) => (at === 100 ? TOO_MANY : undefined) };
    expect(pluck((await shift(preserving('item', 'steps'), options)).served, 'step')).toEqual([0, 1]);
    expect(pluck((await shift(preserving('item'), options)).served, 'step')).toEqual([0, 0, 1]);
  });

  test('a side effect that a crash left uncertain is sent again under the same key', async () => {
    const options = { arrivals: [0, 1000], steps: [{ sideEffect: true }], crashes: [[50, 0]] };
    const keys = async (envelope) => pluck((await shift(envelope, options)).calls, 'key');
    const [first, again, otherItem] = await keys(full());
    expect(again).toBe(first);
    expect(otherItem).not.toBe(first);
    expect(new Set(await keys(preserving('item'))).size).toBe(3);
  });
});

describe('pending', () => {
  const pending = { location: 'board', owner: 'me', alertAfter: '500ms' };

  test('alerts once for a backlog, and again for the next one', async () => {
    const refuse = ({ at }) => (at % 10_000 < 1000 ? TOO_MANY : undefined);
    const { alerts } = await shift(full(RETRY, { pending }), { arrivals: [0, 10, 20, 5000, 10_000], refuse });
    expect(alerts).toEqual([500, 10_500]);
  });

  test('alerts while the worker is down', async () => {
    const { alerts } = await shift(full(QUEUE, { pending }), { arrivals: [100], crashes: [[0, 5000]] });
    expect(alerts).toEqual([600]);
  });

  test.each([
    ['logs', { ...pending, location: 'logs' }, undefined],
    ['a list without an owner', { location: 'board' }, 'board'],
  ])('%s alerts nobody', async (_, flawed, location) => {
    const envelope = full({ kind: 'defer', until: 'person' }, { pending: flawed, gaps: ['pending'] });
    expect(await shift(envelope, { refuse: () => TOO_MANY })).toMatchObject({
      alerts: [],
      open: [{ location }],
    });
  });
});

describe('a crash', () => {
  test('with no envelope loses the open call, but not what arrives while the worker is down', async () => {
    const seen = await shift(undefined, { arrivals: [0, 200], crashes: [[50, 500]] });
    expect(seen).toMatchObject({ vanished: [1], endings: [{ id: 2, at: 650, state: 'completed' }] });
  });

  test('that overlaps another keeps the worker down until both are over', async () => {
    const { calls } = await shift(full(), {
      arrivals: [10],
      crashes: [
        [0, 500],
        [400, 500],
      ],
    });
    expect(pluck(calls, 'at')).toEqual([900]);
  });

  test('does not move a deadline, and one that passed meanwhile cancels at the restart', async () => {
    const options = { arrivals: [0, 500], deadline: 1000, refuse: () => TOO_MANY, crashes: [[600, 600]] };
    expect((await shift(full(), options)).endings).toMatchObject([
      { id: 1, at: 1200, cancelled: true },
      { id: 2, at: 1500, cancelled: true },
    ]);
  });
});
