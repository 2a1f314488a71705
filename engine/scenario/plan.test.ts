import { describe, expect, test } from 'vitest';
import { planOf } from './plan.ts';
import { sourceOf } from './source.ts';
import { planWith, refusal, SMALLEST } from './testing/scenarios.ts';

const herds = ({ cells }) => cells.map(({ classes }) => classes[0].herd);
const SWEPT = { sweep: { 'workload.herd': [1, 2, 3] } };

describe('a sweep', () => {
  test('runs every arm at every combination, with durations as milliseconds', async () => {
    const { cells } = await planWith({
      arms: { a: {}, b: {} },
      sweep: { 'workload.herd': [1, 2], 'provider.tokenDelay': ['9ms', '1s'] },
    });
    expect(
      cells.map((cell) => [cell.classes[0].herd, cell.provider.tokenDelay, cell.armName].join()),
    ).toEqual(['1,9,a', '1,9,b', '1,1000,a', '1,1000,b', '2,9,a', '2,9,b', '2,1000,a', '2,1000,b']);
    expect(cells[2].point).toEqual({ 'workload.herd': 1, 'provider.tokenDelay': 1000 });
  });

  test('reaches into a list, and into an arm with dots in its name', async () => {
    const { cells } = await planWith({
      provider: { faults: [{ status: 500 }, { status: 503 }] },
      arms: { 'v1.5': {}, v1: {} },
      sweep: { 'provider.faults.1.rate': [0.25], 'arms.v1.5.gate': [7] },
    });
    expect(cells[0].provider.faults.map(({ rate }) => rate)).toEqual([1, 0.25]);
    expect(cells.map(({ arm }) => arm.gate)).toEqual([7, undefined]);
  });

  test('may be the only place that gives a required key', async () => {
    expect(herds(await planWith({ workload: {}, ...SWEPT }))).toEqual([1, 2, 3]);
  });
});

describe('--set', () => {
  test('changes a key, the last one winning', async () => {
    expect(herds(await planWith({}, 'workload.herd=5', ' workload.herd = 6 '))).toEqual([6]);
  });

  test('replaces a sweep of that path, and keeps its column', async () => {
    const { cells } = await planWith(SWEPT, 'workload.herd=50');
    expect(cells.map(({ point }) => point)).toEqual([{ 'workload.herd': 50 }]);
  });

  test.each([
    ['workload.herd=[4, 5]', [4, 5]],
    ['sweep.workload.herd=[4, 5]', [4, 5]],
    ['sweep.workload.herd=null', [2]],
    ['workload={ herd: 9 }', [9]],
  ])('%s over a sweep runs %j', async (setting, sizes) => {
    expect(herds(await planWith(SWEPT, setting))).toEqual(sizes);
  });

  test('makes a sweep of a list, unless the key itself takes one', async () => {
    expect(herds(await planWith({}, 'workload.herd=[4,5]'))).toEqual([4, 5]);
    const { cells } = await planWith({}, 'provider.faults=[{ status: 500 }]');
    expect(cells.map(({ provider }) => provider.faults)).toEqual([[{ status: 500, rate: 1 }]]);
  });

  test('adds to a list, even one that the scenario leaves out', async () => {
    const { cells } = await planWith({}, 'provider.faults.0.status=500', 'provider.faults.1={ status: 503 }');
    expect(cells[0].provider.faults.map(({ status }) => status)).toEqual([500, 503]);
  });

  test('adds an arm, and takes a key or an arm away with null', async () => {
    const arms = { a: { gate: 1 }, b: {} };
    const { cells } = await planWith({ arms }, 'arms.a.gate=null', 'arms.b=null', 'arms.c={ gate: 2 }');
    expect(cells.map(({ armName, arm }) => [armName, arm.gate])).toEqual([
      ['a', undefined],
      ['c', 2],
    ]);
  });

  test('takes away a key that only the sweep gives', async () => {
    const { cells } = await planWith({ sweep: { 'arms.a.gate': [1, 2] } }, 'arms.a.gate=null');
    expect(cells.map(({ arm }) => arm.gate)).toEqual([undefined]);
  });

  test('replaces one kind of arrivals with another', async () => {
    const plan = await planWith(SWEPT, 'workload.poisson.perSecond=2', 'workload.poisson.for=1s');
    expect(plan.cells).toHaveLength(1);
    expect(plan.scenario.workload).not.toHaveProperty('herd');
    const classes = { x: { poisson: { perSecond: 1, for: '1s' } } };
    expect(herds(await planWith({ workload: { classes } }, 'workload.classes.x.herd=3'))).toEqual([3]);
  });

  test('drops a claim about what it took away, but never an expectation', async () => {
    const arms = { a: {}, b: {} };
    const about = (arm) => ({ arm, metric: 'failed', max: 0 });
    const claims = ['a', 'b'].map((arm) => ({ id: arm, text: arm, ...about(arm) }));
    expect((await planWith({ arms, claims }, 'arms.b=null')).scenario.claims).toEqual([claims[0]]);
    expect(await refusal(planWith({ arms, expect: [about('b')] }, 'arms.b=null'))).toMatch('no arm "b"');
  });

  test("moves a figure to the first sweep point if its own is not run, and keeps a claim's", async () => {
    const at = { 'workload.herd': 3 };
    const claims = [{ id: 'x', text: 'x', arm: 'a', metric: 'failed', max: 0, at }];
    const figures = [{ name: 'load', form: 'load', at }];
    const { scenario } = await planWith({ ...SWEPT, claims, figures }, 'workload.herd=7');
    expect([scenario.figures[0].at, scenario.claims[0].at]).toEqual([undefined, at]);
  });

  test('leaves its source as it was', async () => {
    const source = sourceOf(SMALLEST, 's');
    await planOf(source, { settings: [{ path: 'arms.a.gate', value: 1, text: '' }], runs: 2, seed: 0 });
    expect(source.raw).toEqual(SMALLEST);
  });
});

test('--runs and --seed win over the file', async () => {
  const { scenario, cells } = await planOf(sourceOf({ ...SMALLEST, runs: 9, seed: 9 }, 's'), {
    runs: 2,
    seed: 0,
  });
  expect([scenario.runs, scenario.seed, cells[0].seed]).toEqual([2, 0, 0]);
});

test("an arm's provider keys replace the scenario's at any depth, even swept ones, and lists whole", async () => {
  const { cells } = await planWith({
    provider: { tokenDelay: '5ms', limits: { rpm: 10, window: 'fixed' }, faults: [{ status: 500 }] },
    arms: { own: { provider: { concurrency: 6, limits: { rpm: 20 }, faults: [] } }, plain: {} },
    sweep: { 'provider.concurrency': [3] },
  });
  expect(cells.map(({ provider }) => provider)).toMatchObject([
    { concurrency: 6, tokenDelay: 5, limits: { rpm: 20, window: 'fixed' }, faults: [] },
    { concurrency: 3, tokenDelay: 5, limits: { rpm: 10, window: 'fixed' }, faults: [{ status: 500 }] },
  ]);
});

test('the resolved scenario plans the same cells again, and holds no API key', async () => {
  const plan = await planWith({
    provider: { apiKey: 'hunter2', tokenDelay: '1.1s' },
    arms: { a: { retry: {}, provider: { apiKey: 'hunter2' } } },
    ...SWEPT,
  });
  expect(JSON.stringify(plan.resolved)).not.toContain('hunter2');
  const withoutArm = ({ cells }) => cells.map((cell) => ({ ...cell, arm: cell.arm.retry }));
  expect(withoutArm(await planWith(plan.resolved))).toEqual(withoutArm(plan));
});

test('the versioned row is never run on the real clock', async () => {
  expect((await planWith({ service: 'versioned-row' })).scenario.virtualOnly.en).toMatch('simulation');
});

test('a backlog figure gets its tables, even without an envelope', async () => {
  const plans = [await planWith({}), await planWith({ figures: [{ name: 'open', form: 'backlog' }] })];
  expect(plans.map(({ cells }) => cells[0].tracksWork)).toEqual([false, true]);
});
