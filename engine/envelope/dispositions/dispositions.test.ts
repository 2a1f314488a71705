import { describe, expect, test } from 'vitest';
import { full, QUEUE, RETRY, without } from '../testing/envelopes.ts';
import { pluck, refusingUntil, shift, TOO_MANY } from '../testing/shift.ts';

const toldToWait = (retryAfterMs) => ({ ...TOO_MANY, retryAfterMs });
const herd = (size) => Array(size).fill(0);

describe('retry', () => {
  test('waits between attempts, stops at its cap and names the destination', async () => {
    const { calls, endings } = await shift(full(RETRY), { refuse: () => TOO_MANY });
    expect(pluck(calls, 'at')).toEqual([0, 1000, 2000]);
    expect(endings).toMatchObject([{ at: 2000, state: 'failed', destination: 'needs-review' }]);
  });

  test.each([
    ['floor', [0, 5000, 10_000]],
    ['ignore', [0, 1000, 2000]],
  ])('with retryAfter: %s, a longer Retry-After gives attempts at %j', async (retryAfter, times) => {
    const { calls } = await shift(full({ ...RETRY, retryAfter }), { refuse: () => toldToWait(5000) });
    expect(pluck(calls, 'at')).toEqual(times);
  });

  test('keeps its count through a crash', async () => {
    const { calls } = await shift(full(RETRY), { refuse: () => TOO_MANY, crashes: [[1500, 100]] });
    expect(pluck(calls, 'at')).toEqual([0, 1000, 2600]);
  });
});

describe('queue', () => {
  test('tries one item while all are refused, then resumes in order', async () => {
    const { calls, served } = await shift(full(), {
      arrivals: [0, 10, 20, 30, 610],
      refuse: refusingUntil(600),
    });
    expect(calls.filter((call) => !call.served).map(({ id, at }) => [id, at])).toEqual([
      [1, 0],
      [1, 250],
      [1, 500],
    ]);
    expect(pluck(served, 'id')).toEqual([1, 2, 3, 4, 5]);
    expect(pluck(served, 'at')).toEqual([750, 850, 850, 950, 950]);
  });

  test('never comes back earlier than told', async () => {
    const { calls } = await shift(full(), { arrivals: [0, 500], refuse: refusingUntil(1, toldToWait(3000)) });
    expect(pluck(calls, 'at')).toEqual([0, 3000, 3100]);
  });

  test.each([
    ['fail-newest', [3, 4], [1, 2]],
    ['fail-oldest', [1, 2], [3, 4]],
  ])('when full, %s fails %j visibly', async (whenFull, failed, completed) => {
    const queue = { ...QUEUE, capacity: 2, whenFull };
    const { endings } = await shift(full(queue), { arrivals: [0, 10, 20, 30], refuse: refusingUntil(100) });
    expect(endings).toMatchObject([
      ...failed.map((id) => ({ id, state: 'failed', reason: 'queue full' })),
      ...completed.map((id) => ({ id, state: 'completed' })),
    ]);
  });

  test('an item that was let out keeps its room', async () => {
    const options = { arrivals: [0, 10, 300], refuse: refusingUntil(100) };
    const { endings } = await shift(full({ ...QUEUE, capacity: 2 }), options);
    expect(endings[0]).toMatchObject({ id: 3, reason: 'queue full' });
  });

  test.each([1, 3, 10])('drains within a quarter of the least time through %i slots', async (slots) => {
    const items = 1000 * slots;
    const options = { arrivals: herd(items), slots, retryAfterMs: 1000 };
    const { endings } = await shift(full({ ...QUEUE, capacity: items }), options);
    expect(endings.filter(({ state }) => state === 'completed')).toHaveLength(items);
    expect(endings.at(-1).at).toBeLessThan((1.25 * 100 * items) / slots);
  });

  test('sends nothing for items whose deadline has come', async () => {
    const options = { arrivals: herd(50), deadline: 300, refuse: refusingUntil(1) };
    const { served, endings } = await shift(full(), options);
    expect(served).toMatchObject([{ id: 1, at: 250 }]);
    expect(pluck(endings, 'cancelled')).toEqual(Array(50).fill(true));
  });
});

describe('defer', () => {
  const defer = (options) => full({ kind: 'defer', ...options });
  const refused = { arrivals: [100, 200], refuse: refusingUntil(300) };

  test.each([
    [{ until: 'schedule', every: '5s' }, 5000],
    [{ until: 'trigger', at: '7s' }, 7000],
    [{ until: 'person', after: '9s' }, 9100],
  ])('%j waits until %i ms, although there is room long before', async (options, time) => {
    const { served } = await shift(defer(options), refused);
    expect(served).toMatchObject([
      { id: 1, at: time },
      { id: 2, at: time + 100 },
    ]);
  });

  test('a schedule comes round again', async () => {
    const refuse = ({ at }) => (at % 5000 === 100 ? TOO_MANY : undefined);
    const { served } = await shift(defer({ until: 'schedule', every: '5s' }), {
      arrivals: [100, 10_100],
      refuse,
    });
    expect(pluck(served, 'at')).toEqual([5000, 15_000]);
  });

  test('a trigger stays on', async () => {
    const { served } = await shift(defer({ until: 'trigger', at: '50ms' }), refused);
    expect(pluck(served, 'at')).toEqual([450, 550]);
  });

  test('a release obeys Retry-After', async () => {
    const options = { arrivals: [900], refuse: refusingUntil(901, toldToWait(3000)) };
    const { calls } = await shift(defer({ until: 'schedule', every: '1s' }), options);
    expect(pluck(calls, 'at')).toEqual([900, 3900]);
  });

  test('work that waits for a person stays open and visible', async () => {
    const { open } = await shift(defer({ until: 'person' }), refused);
    expect(open).toEqual([1, 2].map((id) => ({ id, place: 'deferred', location: 'open-work' })));
  });

  test('a person cannot release what nobody can see', async () => {
    const { open } = await shift(without('pending', defer({ until: 'person', after: '1s' })), refused);
    expect(open).toEqual([1, 2].map((id) => ({ id, place: 'deferred', location: undefined })));
  });
});

describe('degrade', () => {
  const degrade = { kind: 'degrade', tag: 'plain' };
  const steps = [{}, { optional: true }, {}];
  const refusingStep =
    (refused) =>
    ({ step, at }) =>
      step === refused && at < 500 ? TOO_MANY : undefined;

  test('skips a refused optional step, does the rest and tags the result', async () => {
    const { served, endings } = await shift(full(degrade), { steps, refuse: refusingStep(1) });
    expect(pluck(served, 'step')).toEqual([0, 2]);
    expect(endings).toEqual([{ id: 1, at: 200, state: 'degraded', tag: 'plain' }]);
  });

  test('skips nothing while there is room', async () => {
    expect((await shift(full(degrade), { steps })).endings).toEqual([{ id: 1, at: 300, state: 'completed' }]);
  });

  test('a refused required step fails visibly, or goes to `otherwise`', async () => {
    const options = { steps, refuse: refusingStep(2) };
    expect((await shift(full(degrade), options)).endings).toMatchObject([
      { reason: 'a required step was refused' },
    ]);
    expect((await shift(full({ ...degrade, otherwise: RETRY }), options)).endings).toEqual([
      { id: 1, at: 1300, state: 'completed' },
    ]);
  });
});
