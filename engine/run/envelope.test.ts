// The envelope with the real client and the mock. engine/envelope has the tests of its timing.

import { describe, expect, test } from 'vitest';
import { full, QUEUE, RETRY } from '../envelope/testing/envelopes.ts';
import { runWork } from './testing/work.ts';

const TWO_STEPS = [{ name: 'book', sideEffect: true }, { name: 'confirm' }];

describe('reported from production', () => {
  test.each([
    QUEUE,
    { ...RETRY, wait: '20s', attempts: 10 },
    { kind: 'defer', until: 'schedule', every: '1m' },
  ])('a worker that is refused for a while loses no item, with $kind', async (disposition) => {
    const provider = { faults: [{ status: 429, from: '10s', until: '100s' }] };
    const workload = { poisson: { perSecond: 2, for: '2m' } };
    const { metrics } = await runWork({ provider, workload }, { envelope: full(disposition) });
    expect(metrics.rejected).toBeGreaterThan(50);
    expect(metrics).toMatchObject({ completed: metrics.jobs, billed: metrics.jobs, lost: 0 });
  });

  test('a worker that is refused for a long time keeps its cap, then hands the item to a named place', async () => {
    const scenario = { provider: { faults: [{ status: 429, until: '10h' }] }, workload: { herd: 5 } };
    const { metrics, items } = await runWork(scenario, { envelope: full(RETRY) });
    expect(metrics).toMatchObject({ requests: 5 * RETRY.attempts, failed: 5, lost: 0 });
    expect(items).toMatchObject(Array(5).fill({ state: 'failed', location: RETRY.destination }));
  });
});

test.each([
  ['the provider', { provider: { limits: { tpm: 1000 } } }, {}, '429', 4],
  ['a limiter', {}, { limiter: { tpm: 1000 } }, 'limiter', 3],
])(
  'a request too large for %s fails at once, and holds up no other',
  async (_, more, arm, reason, requests) => {
    const classes = { huge: { herd: 1, inputTokens: 5000 }, small: { herd: 3, inputTokens: 10, from: '1s' } };
    for (const disposition of [QUEUE, RETRY, { kind: 'defer', until: 'schedule', every: '1m' }]) {
      const envelope = { ...full(disposition), signal: [429, 'limiter'] };
      const result = await runWork({ ...more, workload: { classes } }, { ...arm, envelope });
      expect(result.metrics).toMatchObject({ completed: 3, failed: 1, pending: 0, requests });
      expect(result.classes.huge.wall_ms).toBe(0);
      expect(result.items).toMatchObject([{ class: 'huge', state: 'failed', reason }]);
    }
  },
);

test('a job that cannot outlast its Retry-After fails at once, and does not pause the queue for the others', async () => {
  const provider = { faults: [{ status: 429, retryAfter: '30m', until: '100ms' }] };
  const classes = { chat: { herd: 1, deadline: '5m' }, later: { herd: 5, from: '1s', deadline: '2m' } };
  const run = (arm) => runWork({ provider, workload: { classes } }, { retry: {}, ...arm });
  expect((await run({ envelope: full() })).classes).toMatchObject({
    chat: { failed: 1, cancelled: 0, wall_ms: 0 },
    later: { completed: 5 },
  });
  expect((await run({ classes: { chat: { deadline: '5m' } } })).classes).toMatchObject({
    chat: { failed: 1, cancelled: 0, wall_ms: 0 },
    later: { completed: 5 },
  });
});

describe.each(['virtual', 'real'])('on the %s clock', (clock) => {
  test.each([
    [{ status: 401 }, '401'],
    [{ status: 429, quota: true }, 'no-credit'],
  ])('%j fails visibly after one request', async (fault, reason) => {
    const scenario = { provider: { faults: [fault] }, workload: { herd: 2 } };
    const { metrics, items } = await runWork(scenario, { envelope: full() }, clock);
    expect(metrics).toMatchObject({ requests: 2, failed: 2, cancelled: 0 });
    expect(items).toMatchObject([{ reason }, { reason }]);
  });

  test.each(['openai', 'anthropic'])('an overload event in an %s stream is an overload', async (dialect) => {
    const provider = { tokenDelay: '0ms', faults: [{ stream: 'error', first: 1 }] };
    const envelope = full({ ...RETRY, wait: '1ms' }, { signal: ['overload'] });
    const { metrics } = await runWork({ provider, workload: { herd: 1 } }, { dialect, envelope }, clock);
    expect(metrics).toMatchObject({ requests: 2, completed: 1 });
  });

  test('a refused second step repeats the first unless steps are preserved', async () => {
    const provider = { tokenDelay: '0ms', retryAfter: 'none', faults: [{ status: 429, first: 1 }] };
    const scenario = { provider, workload: { herd: 1, steps: TWO_STEPS } };
    const metricsWith = async (preserve) =>
      (await runWork(scenario, { envelope: full({ ...RETRY, wait: '1ms' }, { preserve }) }, clock)).metrics;
    expect(await metricsWith(['item', 'steps'])).toMatchObject({
      billed: 2,
      repeated_side_effects: 0,
      wasted_tokens: 0,
    });
    expect(await metricsWith(['item'])).toMatchObject({
      billed: 3,
      repeated_steps: 1,
      repeated_side_effects: 1,
      wasted_tokens: 20 + 13,
    });
  });
});

test.each([
  [true, 0],
  [false, 3],
])(
  'with idempotencyKeys: %s, a crash during three side effects repeats %i',
  async (idempotencyKeys, repeats) => {
    const scenario = {
      provider: { idempotencyKeys },
      workload: { herd: 3, steps: TWO_STEPS },
      crashes: [{ at: '300ms', for: '1s' }],
    };
    const { metrics } = await runWork(scenario, { envelope: full() });
    expect(metrics).toMatchObject({ completed: 3, billed: 6 + repeats, repeated_side_effects: repeats });
  },
);

test.each([
  ['limiter', { limiter: { rpm: 4, whenFull: 'refuse' } }, []],
  ['breaker', { breaker: { window: 1 } }, [{ status: 500, until: '1ms' }]],
])('our own %s is a signal when it is listed', async (name, policies, faults) => {
  const scenario = {
    provider: { faults },
    workload: { classes: { first: { herd: 4 }, later: { herd: 3, from: '1s' } } },
  };
  const laterWith = async (signal) =>
    (await runWork(scenario, { ...policies, envelope: full(QUEUE, { signal }) })).classes.later;
  expect(await laterWith([name])).toMatchObject({ completed: 3, requests: 3 });
  expect(await laterWith([429])).toMatchObject({ failed: 3, requests: 0 });
});

test('each class has its own deadline and envelope, and cancellations are counted apart', async () => {
  const classes = {
    urgent: { herd: 2, deadline: '1.5s' },
    capped: { herd: 3 },
    patient: { herd: 4 },
    bare: { herd: 1 },
  };
  const scenario = { provider: { faults: [{ status: 429, until: '5s' }] }, workload: { classes } };
  const result = await runWork(scenario, {
    envelopes: { urgent: full({ ...QUEUE, recheck: '2s' }), capped: full(RETRY), patient: full() },
  });
  expect(result.classes).toMatchObject({
    urgent: { failed: 2, cancelled: 2, wall_ms: 1500 },
    capped: { failed: 3, cancelled: 0, requests: 9 },
    patient: { completed: 4 },
    bare: { failed: 1, cancelled: 0, requests: 1 },
  });
  expect(result.metrics).toMatchObject({ jobs: 10, completed: 4, failed: 6, cancelled: 2, lost: 0 });
  expect(result.items[0]).toMatchObject({ class: 'urgent', reason: 'cancelled at its deadline' });
});
