import { expect, test } from 'vitest';
import { evaluate } from '../../engine/evaluate.ts';
import { planOf } from '../../engine/scenario/plan.ts';
import { sourceOf } from '../../engine/scenario/source.ts';
import { toTerminal } from '../../report/answer/terminal.ts';
import { execute } from '../search/testing/execute.ts';
import { stressAnswer } from './answer.ts';
import { stressed } from './testing/stressing.ts';
import { stressLead } from './words.ts';

const NO_ERRORS = { metric: 'error_rate', max: 0 };
/** Each job takes a second, so a timeout of 3 s bears a provider just under 3 times slower. */
const TIMED = {
  runs: 3,
  provider: { tokenDelay: '1s' },
  workload: { herd: 4, outputTokens: 1 },
  arms: { ours: { timeout: { total: '3s' } } },
  expect: [NO_ERRORS],
};
const only = (...troubles) => ({ only: troubles, budget: 120 * troubles.length });
const said = ({ result }) => toTerminal(stressAnswer(result, 'out'), false).replace(/\s+/g, ' ');

async function expectRunToFail({ breaks }) {
  expect(breaks.length).toBeGreaterThan(0);
  for (const { raw } of breaks) {
    const { expectations } = await evaluate(await planOf(sourceOf(raw, 's')), execute);
    expect(expectations.map(({ passed }) => passed)).toContain(false);
  }
}

test('a margin lies just inside the edge, and its break is a scenario that fails', async () => {
  const found = await stressed(TIMED, only('slow'));
  const { survives, breaks, breakage } = found.marginOf('slow');
  expect(survives).toBeGreaterThanOrEqual(2.9);
  expect(survives).toBeLessThan(3);
  expect(breaks).toBeLessThan(3.3);
  expect(breakage).toMatchObject({ expectation: { metric: 'error_rate' }, file: 'breaks/ours-slow.yaml' });
  expect(said(found)).toMatch(/^The weakest point: "ours" survives a provider 2.9\d?× as slow/);
  expect(found.result.runs).toBeLessThanOrEqual(120);
  await expectRunToFail(found);
});

test("a slower provider multiplies the scenario's own slow rules, and an arm's overrides are kept", async () => {
  const arms = { ours: { ...TIMED.arms.ours, provider: { faults: [{ slow: 2 }] } } };
  expect((await stressed({ ...TIMED, arms }, only('slow'))).marginOf('slow').survives).toBeCloseTo(1.48, 1);
});

test('a margin holds at every sweep point, and its break is at the one that gives way', async () => {
  const found = await stressed(
    { ...TIMED, sweep: { 'provider.tokenDelay': ['1s', '2s'] } },
    { only: ['slow'], budget: 240 },
  );
  expect(found.marginOf('slow').survives).toBeCloseTo(1.48, 1);
  expect(found.breaks[0].raw.provider.tokenDelay).toBe('2s');
  await expectRunToFail(found);
});

test('lost quota is whole slots, and pairs are tried at half of each margin', async () => {
  const provider = { ...TIMED.provider, concurrency: 8, queue: {} };
  const scenario = { ...TIMED, provider, arms: { ours: { timeout: { total: '1.9s' } } } };
  const found = await stressed(scenario, only('quota', 'growth'));
  expect(found.marginOf('quota')).toMatchObject({ survives: 0.5, breaks: 0.625 });
  expect(found.result.arms[0]).toMatchObject({ pairs: [], pairsTried: 1 });

  // Factors multiply, so halfway to 5 times the jobs and halfway to 5 times slower is 9 times the work.
  const bounded = {
    ...TIMED,
    arms: { ours: { gate: 1 } },
    expect: [NO_ERRORS, { metric: 'wall_ms', max: '20.5s' }],
  };
  const paired = await stressed(bounded, only('slow', 'growth'));
  expect(paired.result.arms[0].pairs).toMatchObject([{ expectation: { metric: 'wall_ms' } }]);
  expect(said(paired)).toMatch(/also breaks under a provider 3.*× as slow together with 3.*× the traffic/);
  await expectRunToFail(paired);
});

test('a break is found although more trouble holds again', async () => {
  const scenario = { ...TIMED, arms: { ours: {} } };
  expect((await stressed(scenario, only('slow'))).marginOf('slow')).toMatchObject({
    survives: 10,
    breaks: undefined,
  });
  const dip = (runs) =>
    execute(runs).then((results) =>
      results.map((result, index) => {
        const isInDip = runs[index].cell.provider.faults.some(({ slow }) => slow > 1.4 && slow < 1.8);
        return isInDip ? { ...result, metrics: { ...result.metrics, error_rate: 1 } } : result;
      }),
    );
  expect((await stressed(scenario, only('slow'), dip)).marginOf('slow').survives).toBe(1.4);
});

test('with several providers, an outage strikes the first, and then all', async () => {
  const scenario = {
    ...TIMED,
    providers: { main: {}, spare: {} },
    arms: { ours: { route: { to: ['main', 'spare'] } } },
  };
  const found = await stressed(scenario, { only: ['outage'], budget: 150 });
  expect(found.marginOf('outage').breaks).toBeUndefined();
  expect(found.marginOf('outage-of-all').survives).toBe(0);
  expect(said(found)).toContain('Trouble strikes the first provider, "main"');
  expect(said(found)).toContain('Too few jobs follow');
});

test('survive fails an arm with expectations that falls short, and no other', async () => {
  const arms = { ...TIMED.arms, hasty: { timeout: { total: '1.5s' } } };
  const withSlow = (slow) =>
    stressed(
      { ...TIMED, arms, expect: [{ ...NO_ERRORS, arm: 'ours' }], survive: { slow } },
      { only: ['slow'], budget: 200 },
    );
  const met = await withSlow(2);
  expect(met.result.passed).toBe(true);
  expect(said(met)).toContain('With no expectation on errors, "hasty" is held to an error rate of 1%');
  const short = await withSlow(4);
  expect(short.result.passed).toBe(false);
  expect(said(short)).toMatch(
    /^Falls short: "ours" must survive a provider 4× as slow, and survives only 2.9/,
  );
});

test('a margin that survive asks for and that is not tried is named', async () => {
  const found = await stressed({ ...TIMED, survive: { slow: 2, growth: 2 } }, only('slow'));
  expect(said(found)).toContain('The margins that were checked are met.');
  expect(said(found)).toContain('What "survive" asks of growth was not checked.');
});

test("growth that only a limit's first allowance bears falls short", async () => {
  // The limit lasts for 1.1 times the traffic, but its first 66 requests carry 10 seconds of far more.
  const withGrowth = (growth) =>
    stressed(
      {
        ...TIMED,
        provider: { limits: { rpm: 66 } },
        workload: { poisson: { perSecond: 1, for: '10s' }, outputTokens: 1 },
        survive: { growth },
      },
      only('growth'),
    );
  const short = await withGrowth(2);
  expect(short.marginOf('growth').survives).toBeGreaterThan(2);
  expect(short.result.passed).toBe(false);
  expect(said(short)).toMatch(/^Falls short: .* 2× the traffic, and survives only 1.1× in the long run/);
  const met = await withGrowth(1.05);
  expect(met.result.passed).toBe(true);
  expect(said(met)).toMatch(/^The weakest point: "ours" survives 1.1× the traffic in the long run/);
});

test('a margin with failing work behind it is no good news', async () => {
  const scenario = {
    ...TIMED,
    provider: { concurrency: 20 },
    workload: { herd: 20 },
    expect: [{ metric: 'error_rate', max: '50%' }],
  };
  const { result, marginOf } = await stressed(scenario, only('errors'));
  expect(marginOf('errors').survives).toBeGreaterThan(0.2);
  expect(stressLead(result).tone).toBe('caution');
});

test('a spike on users brings more of them for a tenth of the run', async () => {
  // Four users who hardly think keep 4 of the 8 slots busy.
  const workload = { users: { count: 4, for: '40s', think: '1ms' }, outputTokens: 1 };
  const scenario = {
    ...TIMED,
    provider: { ...TIMED.provider, concurrency: 8 },
    workload,
    arms: { ours: { retry: { attempts: 2 } } },
    expect: [{ metric: 'rejected', max: 0 }],
  };
  const { survives, recovers } = (await stressed(scenario, { only: ['spike'], budget: 60 })).marginOf(
    'spike',
  );
  expect(Math.round(4 * survives)).toBe(8);
  expect(recovers).toBe(true);
});

test('an arm with a bound on time alone does not survive by failing quickly', async () => {
  const scenario = {
    ...TIMED,
    workload: { herd: 50 },
    provider: {},
    expect: [{ metric: 'latency_p50_ms', max: '2s' }],
  };
  expect((await stressed(scenario, only('errors'))).marginOf('errors').survives).toBeLessThan(0.01);
});

test('an arm that fails with no trouble, and troubles that do not apply, are named', async () => {
  const arms = { ...TIMED.arms, hasty: { timeout: { total: '500ms' } } };
  const found = await stressed({ ...TIMED, arms }, only('quota', 'spike'));
  expect(found.result).toMatchObject({ passed: false, margins: [] });
  expect(said(found)).toMatch(/^"hasty" fails with no trouble at all: its error rate \(mean\) is 100%/);
  expect(said(found)).toContain(
    'Left out: quota, since there is no limit to lower. Left out: spike, since the jobs all arrive at once.',
  );
  await expectRunToFail(found);
});

test('a run that would never end is a break', async () => {
  const arms = { ours: { retry: { attempts: 'unlimited', backoff: 'none' } } };
  const { marginOf } = await stressed(
    { ...TIMED, workload: { herd: 1 }, arms },
    { only: ['outage'], budget: 30 },
  );
  expect(marginOf('outage').breakage.endless).toMatch(/retries with no wait/);
});

test.each([
  [{ only: ['slwo'] }, {}, /no trouble "slwo".*slow/],
  [{ map: ['slow'] }, {}, /two different troubles/],
  [{ map: ['slow', 'quota'] }, {}, /quota cannot be mapped, since there is no limit/],
  [{ budget: 10 }, {}, /too small.*at least 150/],
  [{}, { survive: { errors: 10 } }, /survive.errors.*share/],
  [{}, { survive: { slow: 0.5 } }, /survive.slow.*above 1/],
  [{}, { survive: { outage: 30 } }, /survive.outage.*has no unit/],
])('%j with %j is refused', async (choices, keys, message) => {
  await expect(stressed({ ...TIMED, ...keys }, choices)).rejects.toThrow(message);
});
