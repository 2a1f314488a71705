import { describe, expect, test } from 'vitest';
import { InputError } from '../../lib/input/errors.ts';
import { moduleWith } from '../../runner/clients/testing/arms.ts';
import { saved } from '../../runner/testing/scenario-files.ts';
import { forecast } from '../search/forecast.ts';
import { execute } from '../search/testing/execute.ts';
import { buildAxis } from './axis.ts';
import { GATE, NO_ERRORS, problemWith, resultWith } from './testing/search.ts';
import { leadFor } from './words.ts';

const lead = (result) => leadFor(result).sentences.join(' ');

test('it finds the closed form, confirms it on seeds that the search never saw, and keeps its budget', async () => {
  const seeds = [];
  const result = await resultWith({}, 120, (runs) => {
    seeds.push(...runs.map(({ cell }) => cell.seed));
    return execute(runs);
  });
  expect(result).toMatchObject({
    feasible: true,
    status: 'confirmed',
    best: { 'arms.ours.gate': 4 },
    binds: { metric: 'wall_ms' },
    gain: { value: -8 },
    leeway: [{ holds: [4, 12], edge: undefined }],
    runs: seeds.length,
  });
  expect(seeds.length).toBeLessThanOrEqual(120);
  expect(result.figures.seed).not.toBe(seeds[0]);
  expect(result.figures.constraints[1].estimate.value).toBe(3 * 780);
});

test('with a sweep, the constraints hold at every point', async () => {
  expect((await resultWith({ sweep: { 'workload.herd': [6, 18, 12] } }, 300)).best).toEqual({
    'arms.ours.gate': 6,
  });
});

test('where nothing meets the constraints, it names the nearest and its miss', async () => {
  const result = await resultWith({ tune: { ...GATE.tune, vary: { 'arms.ours.gate': [1, 2, 3] } } });
  expect(result).toMatchObject({ feasible: false, best: { 'arms.ours.gate': 3 } });
  expect(lead(result)).toMatch(/^Nothing .* total time \(median run\) is 3.12 s, and must be at most 2.4 s/);
});

test('a best at the end of its range is called that', async () => {
  const result = await resultWith({ tune: { ...GATE.tune, vary: { 'arms.ours.gate': { min: 6, max: 9 } } } });
  expect(lead(result)).toMatch(/No expectation stops it going lower: it is at the end of its range/);
});

test('a candidate that does well on the search seeds alone is overturned, and the next is tried', async () => {
  const spoiling = async (runs) =>
    (await execute(runs)).map((result, index) => {
      const { seed, arm } = runs[index].cell;
      return seed !== 1 && arm.gate === 4 ? { metrics: { ...result.metrics, error_rate: 0.5 } } : result;
    });
  expect(await resultWith({}, 200, spoiling)).toMatchObject({
    feasible: true,
    best: { 'arms.ours.gate': 5 },
    overturned: 1,
  });
});

test('of candidates that cannot be told apart, the one with more margin wins, and then the one with fewer changes', async () => {
  const vary = { 'arms.ours.gate': [4, 12], 'arms.ours.deadline': ['1m', '2m', '3m'] };
  const result = await resultWith({
    arms: { ours: { gate: 4, deadline: '2m' } },
    tune: { vary, minimize: 'requests' },
  });
  expect(result.best).toEqual({ 'arms.ours.gate': 12, 'arms.ours.deadline': '2m' });
});

test('work left pending does not pass for a bound on failures', async () => {
  const result = await resultWith({
    horizon: '2.4s',
    expect: [{ metric: 'failed', max: 0 }],
    tune: { ...GATE.tune, minimize: 'billed_tokens' },
  });
  expect(result.best['arms.ours.gate']).toBeGreaterThanOrEqual(4);
  expect(result.figures.errorRate).toBe(0);
});

test('the most traffic is what the limit sustains, not what its initial fill allows', async () => {
  const result = await resultWith({
    provider: { limits: { rpm: 60 } },
    // The bucket would carry twice the limit's rate through this minute.
    workload: { poisson: { perSecond: 0.5, for: '1m' } },
    expect: [NO_ERRORS],
    tune: { vary: { 'workload.scale': { min: 1, max: 5 } }, maximize: 'workload.scale' },
  });
  expect(result.best['workload.scale']).toBeGreaterThan(1.9);
  expect(result.best['workload.scale']).toBeLessThanOrEqual(2);
  expect(result.binds.metric).toBe('sustained_load');
});

test('the least quota is the stated rate, even where the initial fill would take the whole run', async () => {
  const result = await resultWith(
    {
      provider: { limits: { rpm: 40 } },
      workload: { poisson: { perSecond: 1, for: '10s' } },
      expect: [NO_ERRORS],
      tune: { vary: { 'provider.limits.rpm': [30, 59, 60, 90] }, minimize: 'provider.limits.rpm' },
    },
    100,
  );
  expect(result.best).toEqual({ 'provider.limits.rpm': 60 });
  expect(result.own.figures.constraints.at(-1)).toMatchObject({ estimate: { value: 1.5 }, met: false });
  expect(lead(result)).toMatch(/long-run load on the limit: at 59 requests a minute it is 102%/);
});

test("a module's option is varied in whole numbers if its range is written so", async () => {
  const client = saved('client.mjs', moduleWith('return whole();'));
  const vary = {
    'arms.ours.clientOptions.tries': { min: 1, max: 3 },
    'arms.ours.clientOptions.jitter': { min: 0, max: 1 },
  };
  const { axes } = await problemWith({ arms: { ours: { client } }, tune: { vary, minimize: 'requests' } });
  expect(axes.map(({ values }) => values)).toEqual([[1, 2, 3], expect.arrayContaining([0.5])]);
});

test('a candidate that is invalid, or never ends, is set aside with its reason', async () => {
  const result = await resultWith({
    provider: { concurrency: 1, retryAfter: 'none' },
    workload: { herd: 2 },
    arms: { ours: { retry: { attempts: 'unlimited' } } },
    expect: [NO_ERRORS],
    tune: { vary: { 'arms.ours.retry.backoff': ['none', 'never', 'constant'] }, minimize: 'wall_ms' },
  });
  expect(result.best).toEqual({ 'arms.ours.retry.backoff': 'constant' });
  expect(result.setAside.map(({ reason }) => reason).sort()).toEqual([
    expect.stringMatching(/time cannot advance/),
    expect.stringMatching(/unknown value "never"/),
  ]);
});

describe('an answer that keeps the constraints and still leaves work undone says so in its headline', () => {
  test.each([
    [
      {
        provider: { concurrency: 6 },
        expect: [],
        tune: { vary: { 'workload.herd': [3, 12] }, maximize: 'completed' },
      },
      /^The jobs completed can go as high as 6.* But 50% of the jobs end in error\./,
    ],
    [
      {
        workload: { classes: { long: { herd: 1, outputTokens: 200 }, short: { herd: 19 } } },
        expect: [{ metric: 'error_rate', max: '6%', over: 'mean' }],
        tune: { vary: { 'arms.ours.deadline': ['3s', '1m'] }, minimize: 'wall_ms' },
      },
      /But 5% of the jobs end in error and 100% of the jobs of class "long" end in error\./,
    ],
    [
      {
        expect: [NO_ERRORS, { metric: 'degraded', max: 12 }],
        tune: { vary: { 'arms.ours.maxTokens': [1, 99] }, minimize: 'billed_tokens' },
      },
      /But 100% of the jobs are degraded\./,
    ],
    [
      {
        workload: { users: { count: 6, for: '10s', think: '100ms' } },
        expect: [NO_ERRORS, { metric: 'latency_p95_ms', max: '1m' }],
      },
      /But 7\d.*% fewer jobs arrive than with the file's own settings\./,
    ],
    [
      {
        horizon: '1m',
        workload: { classes: { now: { herd: 2 }, later: { herd: 10, from: '2m' } } },
      },
      /But the horizon cuts runs short\./,
    ],
    [
      {
        warmup: '5s',
        provider: { faults: [{ status: 500, until: '5s' }] },
        workload: { classes: { now: { herd: 10 }, later: { herd: 2, from: '6s' } } },
        expect: [
          { ...NO_ERRORS, class: 'later' },
          { metric: 'warmup_errors', max: 10 },
        ],
        tune: { ...GATE.tune, minimize: 'error_rate' },
      },
      /But 100% of the warm-up's jobs end in error\./,
    ],
  ])('%#', async (keys, caveat) => {
    const result = await resultWith(keys, 100);
    expect([lead(result), leadFor(result).tone]).toEqual([expect.stringMatching(caveat), 'caution']);
  });

  test('but a sound one does not', async () => {
    expect(leadFor(await resultWith({})).tone).toBe('fine');
  });
});

test('an interruption leaves the best so far, unconfirmed', async () => {
  const stop = new AbortController();
  let made = 0;
  const interrupted = async (runs) => {
    if (++made === 12) stop.abort(new Error('Ctrl-C'));
    stop.signal.throwIfAborted();
    return execute(runs);
  };
  const result = await resultWith({}, 120, interrupted, stop.signal);
  expect(result).toMatchObject({
    feasible: false,
    status: 'unconfirmed',
    best: { 'arms.ours.gate': expect.any(Number) },
  });
  expect(lead(result)).toMatch(/^Not confirmed/);
});

test('with no vary, the policies that the arm has get ranges around their values', async () => {
  const { vary } = await problemWith({
    arms: { ours: { retry: {}, timeout: { idle: '2s' } } },
    tune: { minimize: 'requests' },
  });
  expect(vary).toEqual({
    'arms.ours.retry.attempts': [1, 2, 3, 4, 6, 8, 12],
    'arms.ours.retry.base': { min: '50ms', max: '3.2s' },
    'arms.ours.timeout.idle': { min: '500ms', max: '8s' },
  });
});

describe('refusals', () => {
  const varying = (vary) => ({ tune: { vary, minimize: 'requests' } });
  test.each([
    [{ tune: undefined }, /needs one objective/],
    [{ tune: { minimize: 'requests', maximize: 'completed' } }, /needs one objective/],
    [{ tune: { minimize: 'reqests' } }, /neither a metric nor a varied path. Did you mean "requests"/],
    [{ tune: { minimize: 'cost' } }, /needs provider.price/],
    [{ tune: { arm: 'our', minimize: 'requests' } }, /no arm "our". Did you mean "ours"/],
    [{ tune: { arm: 'other', minimize: 'requests' } }, /nothing to vary/],
    [{ expect: [{ metric: 'wall_ms', max: '1m' }] }, /gives up on its jobs would win/],
    [{ expect: [{ ...NO_ERRORS, arm: 'other' }] }, /gives up on its jobs would win/],
    [
      varying({ 'arms.ours.retry.atempts': [1, 2] }),
      /tune.vary.*unknown key "atempts". Did you mean "attempts"/,
    ],
    [varying({ 'arms.other.gate': [1, 2] }), /only "ours" is tuned/],
    [{ workload: { users: { count: 2, for: '1m', think: '1s' } } }, /keeps its users waiting would win/],
    [varying({ horizon: ['1s', '1m'] }), /cut short leaves work out/],
    [varying({ runs: [1, 2] }), /cannot be varied/],
    [varying({ 'arms.ours.gate': [] }), /must not be empty/],
    [varying({ 'arms.ours.gate': { min: 5, max: 2 } }), /is empty, as min is above max/],
    [varying({ 'arms.ours.gate': { min: 1.2, max: 1.8 } }), /is empty, as the key takes whole numbers/],
    [varying({ 'arms.ours.deadline': { min: 1, max: '5s' } }), /two durations/],
    [varying({ 'arms.ours.deadline': { min: 1, max: 5 } }), /has no unit/],
    [{ sweep: { 'arms.ours.gate': [1, 2] } }, /Vary it or sweep it/],
  ])('%j', async (keys, message) => {
    const error = await problemWith(keys).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});

test('a range has both its ends, the own value, and no step above 1%', () => {
  const { values } = buildAxis(
    { path: 'p', own: 123_456, isWhole: false },
    { min: 30_000, max: 900_000 },
    '',
  );
  expect([values[0], values.at(-1)]).toEqual([30_000, 900_000]);
  expect(values).toContain(123_456);
  for (const [index, value] of values.slice(1).entries()) expect(value / values[index]).toBeLessThan(1.0101);
});

test('a forecast of a mean agrees with the normal prediction bound, and one of a worst run sees a rare collapse', () => {
  const values = Array.from({ length: 60 }, (_, index) => (index % 2 ? 1 : -1));
  expect(forecast(values, 'mean', 30, 0.95)).toBeCloseTo(1.645 * Math.sqrt(1 / 60 + 1 / 30), 0.8);
  const rare = Array(100).fill(0).with(5, 1);
  expect([0.5, 0.95].map((chance) => forecast(rare, 'worst', 30, chance))).toEqual([0, 1]);
});
