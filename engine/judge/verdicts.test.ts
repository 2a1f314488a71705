import { describe, expect, test } from 'vitest';
import { evaluate } from '../evaluate.ts';
import { comparisonRows } from '../results/derived.ts';
import { inMemory, planWith } from '../scenario/testing/scenarios.ts';
import { checkExpectations } from './expectations.ts';

const judge = async (scenario) => evaluate(await planWith(scenario), inMemory);

test.each([
  { metric: 'error_rate', max: 0 },
  { metric: 'failed', max: 0 },
  { metric: 'completed', min: 3 },
  { metric: 'goodput', min: '99%' },
])('%j sees failures that under half of the runs have, unless it asks for the median', async (bound) => {
  const { expectations } = await judge({
    runs: 40,
    slo: { latency: '1m' },
    provider: { faults: [{ status: 500, rate: 0.08 }] },
    workload: { herd: 3 },
    expect: [bound, { ...bound, over: 'median' }],
  });
  expect(expectations).toMatchObject([
    { over: 'mean', passed: false },
    { over: 'median', passed: true },
  ]);
});

describe('work that arrives only in the warm-up', () => {
  const withImport = (herd, bounds) =>
    judge({
      runs: 2,
      warmup: '5s',
      provider: { concurrency: 4 },
      workload: { classes: { import: { herd }, search: { herd: 2, from: '20s' } } },
      expect: bounds,
    });
  const ALL = { metric: 'error_rate', max: 0 };
  const FAILED = { metric: 'failed', max: 0 };

  test('is counted, and meets no bound on it or on all work while it fails', async () => {
    const bounds = [ALL, { ...FAILED, class: 'import' }, { ...FAILED, class: 'search' }];
    const { expectations, runs, classes } = await withImport(30, bounds);
    expect(runs[0]).toMatchObject({ jobs: 2, error_rate: 0, warmup_jobs: 30, warmup_errors: 26 });
    expect(classes.slice(0, 2).map(({ warmup_errors }) => warmup_errors)).toEqual([26, 0]);
    expect(expectations).toMatchObject([
      { passed: false, value: undefined, unmeasuredClass: 'import' },
      { passed: false, unmeasured: true },
      { passed: true },
    ]);
  });

  test('meets no bound of its own when it succeeds, but then spoils no other', async () => {
    const bounds = [
      ALL,
      { ...FAILED, class: 'import' },
      { metric: 'warmup_errors', class: 'import', max: 0 },
    ];
    const { expectations } = await withImport(4, bounds);
    expect(expectations.map(({ passed }) => passed)).toEqual([true, false, true]);
  });
});

describe('a run that lag has spoiled', () => {
  const runsOf = (arm, count, figures, first = 1) =>
    Array.from({ length: count }, (_, index) => ({
      ...{ arm, clock: 'real', point: {}, run: first + index, jobs: 10 },
      ...{ failed: 0, latency_p95_ms: 100, ...figures },
    }));
  const SPOILED = { spoiling_lag_ms: 300, latency_p95_ms: 400, failed: 2 };
  const check = (runs, ...bounds) => checkExpectations({ expect: bounds, sweep: {} }, { runs, classes: [] });
  const P95 = { metric: 'latency_p95_ms', max: 150 };

  test('breaks a bound with its counts, but not with its times', () => {
    const runs = [...runsOf('a', 2, {}), ...runsOf('a', 3, SPOILED, 3)];
    expect(check(runs, P95, { metric: 'failed', max: 0 })).toMatchObject([
      { passed: true, value: 100, runs: 2, spoiled: 3 },
      { passed: false, value: 1.2, runs: 5 },
    ]);
  });

  test('shows no miss where there is no other run, and only a bound that lag cannot have helped', () => {
    const checks = check(
      runsOf('a', 3, SPOILED),
      P95,
      { ...P95, max: 500 },
      { metric: P95.metric, min: 300 },
    );
    expect(checks.map(({ passed, value }) => [passed, value])).toEqual([
      [false, undefined],
      [true, 400],
      [false, undefined],
    ]);
    expect(checks[0].text).toContain('lag spoiled');
  });

  test('makes its arm worse on counts alone', () => {
    const rows = comparisonRows([...runsOf('a', 8, {}), ...runsOf('b', 8, SPOILED)], 'a');
    expect(rows.map(({ metric, verdict }) => [metric, verdict])).toEqual([['failed', 'worse']]);
  });
});

test('an arm that can call a provider without a price has no cost, and meets no bound on it', async () => {
  const { expectations } = await judge({
    runs: 1,
    providers: { paid: { price: { output: 10 } }, unknown: {}, free: { price: {} } },
    arms: { paid: {}, unknown: { route: { to: ['unknown', 'paid'] } }, free: { route: { to: ['free'] } } },
    expect: [{ metric: 'cost', max: 1 }],
  });
  expect(expectations.map(({ passed, value }) => [passed, value])).toEqual([
    [true, 0.00026],
    [false, undefined],
    [true, 0],
  ]);
});
