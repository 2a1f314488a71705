import { describe, expect, test } from 'vitest';
import { evaluate } from '../../engine/evaluate.ts';
import { isOfLoad } from '../../engine/results/manifest-warnings.ts';
import { toMarkdown } from '../../report/answer/markdown.ts';
import { toTerminal } from '../../report/answer/terminal.ts';
import { Budget } from '../search/budget.ts';
import { Sample, totalViolation } from '../search/sample.ts';
import { execute } from '../search/testing/execute.ts';
import { tuneAnswer } from './answer.ts';
import { bestScenario } from './best-scenario.ts';
import { tunePage } from './page.ts';
import { GATE, NO_ERRORS, problemWith, resultWith } from './testing/search.ts';
import { tune } from './tune.ts';
import { leadFor } from './words.ts';

const RPM = 'provider.limits.rpm';
const leastRpm = (max) => ({ vary: { [RPM]: { min: 10, max } }, minimize: RPM });
async function warningsOfRun(keys, settings) {
  const plan = await (await problemWith(keys)).planWith(settings);
  return (await evaluate(plan, execute)).warnings.filter(isOfLoad).map(({ kind }) => kind);
}

describe('a quota is sized for the long run, and run agrees', () => {
  test('for users, who could live on the first allowance', async () => {
    // Four users who think for 870 ms and wait for 130 send 240 turns a minute.
    const keys = {
      provider: { tokenDelay: '10ms', limits: { rpm: 400 } },
      workload: { users: { count: 4, for: '15s', think: '870ms' } },
      arms: { ours: {} },
      expect: [NO_ERRORS, { metric: 'latency_p50_ms', max: '1s' }],
      tune: leastRpm(400),
    };
    const { best } = await resultWith(keys);
    expect(best[RPM]).toBeGreaterThanOrEqual(240);
    expect(best[RPM]).toBeLessThan(246);
    expect(await warningsOfRun(keys, best)).toEqual([]);
    expect(await warningsOfRun(keys, { [RPM]: 120 })).toEqual(['initial-fill']);
  });

  const poisson = { workload: { poisson: { perSecond: 2, for: '15s' } }, tune: leastRpm(400) };

  test('whatever errors the bound allows', async () => {
    const bound = { metric: 'error_rate', max: '5%' };
    const keys = { ...poisson, provider: { limits: { rpm: 400 } }, expect: [bound] };
    const { best } = await resultWith(keys);
    expect(best[RPM]).toBe(120);
    expect(await warningsOfRun(keys, best)).toEqual([]);
  });

  test('with the copies that a hedge sends', async () => {
    const arms = { ours: { hedge: { after: '100ms' } } };
    const provider = { firstTokenDelay: '1s', limits: { rpm: 400 } };
    const { best } = await resultWith({ ...poisson, arms, provider, expect: [NO_ERRORS] });
    // The calls alone come to 120 a minute, and the hedge's budget lets about half of them be copied.
    expect(best[RPM]).toBeGreaterThan(160);
    expect(best[RPM]).toBeLessThanOrEqual(240);
  });
});

describe('degraded work', () => {
  const cheapest = { vary: { 'arms.ours.maxTokens': { min: 1, max: 20 } }, minimize: 'billed_tokens' };
  const keys = { arms: { ours: { maxTokens: 20 } }, tune: cheapest };

  test('does not win, unless an expectation allows it', async () => {
    const whole = await resultWith(keys);
    expect(whole.best['arms.ours.maxTokens']).toBeGreaterThanOrEqual(13);
    expect(whole).toMatchObject({ figures: { degraded: 0 }, binds: { metric: 'degraded_share' } });
    const cut = await resultWith({ ...keys, expect: [NO_ERRORS, { metric: 'truncated', max: 12 }] });
    expect(cut.best['arms.ours.maxTokens']).toBe(1);
  });

  test("is let through, and said, where it is not the search's doing", async () => {
    const result = await resultWith({ arms: { ours: { gate: 12, maxTokens: 5 } }, expect: [NO_ERRORS] });
    expect(result.feasible).toBe(true);
    expect(leadFor(result).sentences).toContain('But 100% of the jobs are degraded.');
  });
});

test('keeping users waiting does not pass for a saving', async () => {
  const { best } = await resultWith({
    workload: { users: { count: 6, for: '5s', think: '100ms' } },
    expect: [NO_ERRORS, { metric: 'latency_p95_ms', max: '1m' }],
    tune: { vary: { 'arms.ours.gate': [1, 12] }, minimize: 'billed_tokens' },
  });
  expect(best['arms.ours.gate']).toBe(12);
});

describe('with one run asked for', () => {
  // A run of 4 jobs loses one with a chance of about 4 × 0.25^attempts: 6% for 3, and 0.1% for 6.
  const keys = {
    runs: 1,
    provider: { faults: [{ status: 503, rate: 0.25 }] },
    workload: { herd: 4 },
    arms: { ours: { retry: {} } },
    expect: [NO_ERRORS],
    tune: { vary: { 'arms.ours.retry.attempts': [1, 2, 3, 6, 9] }, minimize: 'arms.ours.retry.attempts' },
  };

  test('a handful of fresh runs confirms nothing', async () => {
    const tune = { ...keys.tune, vary: { 'arms.ours.retry.attempts': [9] } };
    const result = await resultWith({ ...keys, tune }, 20);
    expect(result).toMatchObject({ feasible: false, status: 'unconfirmed' });
    expect(leadFor(result).sentences.join(' ')).toMatch(/^Not confirmed.*it takes 30/);
  });

  test('a budget that allows it gets many', async () => {
    const { status, figures, best } = await resultWith(keys, 600);
    expect([status, best['arms.ours.retry.attempts']]).toEqual(['confirmed', 6]);
    expect(figures.runs).toBe(100);
  });
});

describe('a warm-up', () => {
  const slots = { vary: { 'provider.concurrency': { min: 1, max: 20 } }, minimize: 'provider.concurrency' };
  const keys = {
    warmup: '5s',
    workload: { classes: { batch: { herd: 10 }, chat: { herd: 2, from: '6s' } } },
    arms: { ours: {} },
    expect: [NO_ERRORS],
    tune: slots,
  };

  test('hides no class that fails in it', async () => {
    expect((await resultWith(keys)).best['provider.concurrency']).toBe(10);
  });

  test('hides no failures of a class that is measured later', async () => {
    const rates = [
      { perSecond: 20, for: '1s' },
      { perSecond: 0, for: '4s' },
      { perSecond: 0.5, for: '20s' },
    ];
    const tune = { ...slots, vary: { 'provider.concurrency': [8, 60] } };
    const result = await resultWith({ ...keys, workload: { poisson: rates }, tune });
    expect(result).toMatchObject({
      best: { 'provider.concurrency': 60 },
      binds: { metric: 'warmup_error_rate' },
    });
  });

  test('meets no bound on a class that it leaves unmeasured', async () => {
    const result = await resultWith({
      ...keys,
      expect: [NO_ERRORS, { metric: 'failed', class: 'batch', max: 0 }],
    });
    expect(result.feasible).toBe(false);
    expect(leadFor(result).sentences[1]).toMatch(/class "batch".*never measured/);
  });
});

test("run's warnings and what the scenario rests on reach every form of the answer", async () => {
  const problem = await problemWith({
    restsOn: [{ text: 'The log was ten minutes long' }, { text: 'The tail is too thin', miss: true }],
    provider: { concurrency: 2 },
    workload: { poisson: { perSecond: 4, for: '5s' } },
    expect: [{ metric: 'error_rate', max: '90%' }],
  });
  const tuning = await tune(problem, execute, 100);
  const answer = tuneAnswer(tuning.result, 'out');
  const screen = toTerminal(answer, false);
  const forms = [
    screen + answer.warnings.join(),
    toMarkdown(answer),
    JSON.stringify(tuning.result),
    bestScenario(problem, tuning.result, 'out'),
    await tunePage(problem, tuning, {}),
  ];
  for (const form of forms) {
    for (const fact of ['ten minutes long', 'too thin', 'generations at once']) expect(form).toContain(fact);
  }
  const lines = screen.split('\n');
  expect(lines.length).toBeLessThanOrEqual(25);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test("a winner that is said to equal the file's settings has the same mean as they", async () => {
  const keys = {
    provider: { tokenDelay: { distribution: 'uniform', min: '10ms', max: '50ms' } },
    arms: { ours: { deadline: '9m' } },
  };
  const among = (deadlines) =>
    resultWith({ ...keys, tune: { vary: { 'arms.ours.deadline': deadlines }, minimize: 'wall_ms' } });
  const other = await among(['1m', '2m']);
  expect(leadFor(other).sentences[0]).toMatch(/the same as/);
  expect(other.figures.objective).toEqual(other.own.figures.objective);
  expect(leadFor(await among(['1m', '540s'])).sentences[0]).toMatch(/own settings are already the best/);
});

test.each([
  [{ metric: 'error_rate', max: '1%' }, { concurrency: 1 }, true],
  [{ metric: 'latency_p95_ms', max: '100ms', over: 'worst' }, {}, true],
  // One run of three cannot decide a median, nor a mean that leaves this much room.
  [{ metric: 'latency_p95_ms', max: '100ms' }, {}, false],
  [{ metric: 'error_rate', max: '40%' }, { concurrency: 1 }, false],
])('a run is ended early only once it alone breaks %j', async (bound, provider, isEnded) => {
  const workload = { poisson: { perSecond: 5, for: '100s' } };
  const tune = { vary: GATE.tune.vary, minimize: 'error_rate' };
  const problem = await problemWith({ provider, workload, expect: [bound], tune });
  const sample = new Sample(problem, {}, 1, 3);
  await new Budget(problem, execute, 1).extend([sample], 1);
  expect([sample.hasTripped, sample.trials[0][0].metrics.jobs < 200]).toEqual([isEnded, isEnded]);
  expect(totalViolation(sample.excesses())).toBeGreaterThan(0);
});
