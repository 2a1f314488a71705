import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, tidegauge } from '../../cli/testing/command.ts';
import { compareRuns } from './judge.ts';

/** Runs the scenario as it is and with the change, and compares the two. */
async function guard(scenario, change, ...flags) {
  const cwd = scratch({ 's.json': JSON.stringify(scenario) });
  await tidegauge(['run', 's.json', '--no-figures', '--out', 'base'], { cwd });
  await tidegauge(['run', 's.json', '--no-figures', '--out', 'new', ...change], { cwd });
  return tidegauge(['compare', join(cwd, 'base'), join(cwd, 'new'), ...flags]);
}

const unwrapped = (text) => text.replace(/\n +/g, ' ');

function compareFailures(before, after, seed = 1) {
  const side = (failures, of) =>
    failures.map((failed, run) => ({ run, seed: of, jobs: 100, failed, error_rate: failed / 100 }));
  const runs = { base: side(before, 1), new: side(after, seed) };
  return compareRuns(
    [{ experiment: 'e', arm: 'a', clock: 'virtual', point: {}, runs }],
    ['error_rate'],
    0.05,
  )[0];
}

const CALM = Array(10).fill(0);
const TWO_COLLAPSES = CALM.with(3, 60).with(7, 60);

test('a collapse in some runs fails as undecided, and the runs that it asks for settle it', () => {
  const { verdict, regression, runs_needed } = compareFailures(CALM, TWO_COLLAPSES);
  expect([verdict, regression]).toEqual(['undecided', true]);
  // An effect of 0.47 standard deviations needs 37 pairs for a power of 0.8 at 0.05.
  expect(runs_needed).toBe(40);
  const repeated = (runs) =>
    Array(runs_needed / 10)
      .fill(runs)
      .flat();
  expect(compareFailures(repeated(CALM), repeated(TWO_COLLAPSES)).verdict).toBe('worse');
});

test.each([
  ['one point', CALM, CALM.with(0, 10), 1, false],
  ['just over one point', CALM, CALM.with(0, 11), 1, true],
  ['two points within the threshold', CALM.map(() => 60), CALM.map(() => 62), 1, true],
  ['an undetected one on another seed', CALM, TWO_COLLAPSES, 2, false],
])('a rise of %s', (_, before, after, seed, fails) => {
  expect(compareFailures(before, after, seed).regression).toBe(fails);
});

const VARIED = {
  runs: 6,
  provider: { tokenDelay: '5ms' },
  workload: { herd: 300, outputTokens: { distribution: 'exponential', mean: 100 } },
  arms: { a: {} },
};

test.each(['latency_p99_ms', 'wall_ms', 'requests'])(
  'giving up fails although only %s is named',
  async (metric) => {
    const { status, stdout } = await guard(VARIED, ['--set', 'arms.a.deadline=1.2s'], '--metric', metric);
    expect(status).toBe(1);
    expect(stdout).toMatch(/error rate .* REGRESSION/);
  },
);

test('a slower tail of the first text fails, while the latency hides it', async () => {
  const scenario = {
    ...VARIED,
    provider: { tokenDelay: '100ms', faults: [{ status: 500, rate: 0.04 }] },
    arms: { a: { retry: { backoff: 'constant', base: '100ms' } } },
  };
  const { status, stdout } = await guard(scenario, ['--set', 'arms.a.retry.base=3s']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/first text, p99 .* REGRESSION/);
  expect(stdout).not.toMatch(/latency, p99 .* REGRESSION/);
});

test('a pass names the work that fails on both sides, or in an arm that only the new one has', async () => {
  const broken = { provider: { faults: [{ status: 500 }] } };
  const both = await guard({ ...VARIED, ...broken }, []);
  expect(both.status).toBe(0);
  expect(unwrapped(both.stdout)).toMatch(/Passed: .* But 100% of the jobs of a in s end in error\./);
  const added = await guard(VARIED, ['--set', `arms.b=${JSON.stringify(broken)}`]);
  expect(unwrapped(added.stdout)).toMatch(/Passed: .* But 100% of the jobs of b in s end in error\./);
});

const matchOf = (base, next, subject = {}) => {
  const side = (figures) => CALM.map((_, run) => ({ run, seed: 1, jobs: 100, ...figures }));
  return {
    experiment: 'e',
    arm: 'a',
    clock: 'virtual',
    point: {},
    ...subject,
    runs: { base: side(base), new: side(next) },
  };
};

test.each([
  ['twice the bill for twice the completed jobs', 2, false],
  ['three times the bill for them', 3, true],
])('%s', (_, cost, fails) => {
  const match = matchOf({ failed: 50, error_rate: 0.5, cost: 1 }, { failed: 0, error_rate: 0, cost });
  expect(compareRuns([match], ['cost'], 0.05)[0].regression).toBe(fails);
});

test('a latency is judged for each class, and never for all of them together', () => {
  const [quick, slow] = [{ latency_p95_ms: 100 }, { latency_p95_ms: 900 }];
  const matches = [
    matchOf(quick, slow),
    matchOf(quick, quick, { class: 'chat' }),
    matchOf(quick, slow, { class: 'batch' }),
  ];
  const judged = compareRuns(matches, ['latency_p95_ms'], 0.05);
  expect(judged.map((each) => [each.class, each.regression])).toEqual([
    ['chat', false],
    ['batch', true],
  ]);
});
