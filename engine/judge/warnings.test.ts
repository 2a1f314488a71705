import { describe, expect, test } from 'vitest';
import { planOf } from '../scenario/plan.ts';
import { sourceOf } from '../scenario/source.ts';
import { tablesOf } from '../scenario/testing/scenarios.ts';
import { checkExpectations } from './expectations.ts';
import { overloadWarnings } from './overload.ts';
import { sampleWarnings } from './samples.ts';

const plan = (keys) => planOf(sourceOf({ runs: 5, workload: { herd: 1 }, arms: { a: {} }, ...keys }, 's'));

const overloads = (planned) => overloadWarnings(planned).filter(({ kind }) => kind === 'overload');

describe('overload', () => {
  // 600 jobs a minute, of 33 tokens and 780 ms each.
  const workload = { poisson: { perSecond: 10, for: '2m' } };
  test.each([
    [{ limits: { rpm: 599 } }, '600 requests a minute against 599'],
    [{ limits: { tpm: 19_000 } }, '19,800 tokens a minute against 19,000'],
    [{ concurrency: 7 }, '7.8 generations at once against 7'],
  ])('is found with %j', async (provider, finding) => {
    expect(overloads(await plan({ provider, workload }))).toMatchObject([
      { text: expect.stringContaining(finding) },
    ]);
  });

  test('is not found in a load that fits on average, or in a herd', async () => {
    const provider = { concurrency: 8, limits: { rpm: 600, tpm: 19_800 } };
    const spike = {
      poisson: [
        { perSecond: 50, for: '10s' },
        { perSecond: 1, for: '50s' },
      ],
    };
    for (const each of [workload, spike, { herd: 1000 }]) {
      expect(overloads(await plan({ provider, workload: each }))).toEqual([]);
    }
  });

  test('is not found in a fast workload that is too short to be refused', async () => {
    const provider = { concurrency: 50, tokenDelay: '1s', limits: { rpm: 50, tpm: 1650 } };
    const lasting = async (time) =>
      overloads(await plan({ provider, workload: { poisson: { perSecond: 10, for: time } } }));
    expect(await lasting('4s')).toEqual([]);
    expect(await lasting('6s')).toHaveLength(1);
  });

  test('names the arm whose reserved tokens cause it', async () => {
    const provider = { limits: { tpm: 30_000, charge: 'reserved' } };
    const [{ text }] = overloads(
      await plan({ provider, workload, arms: { a: { maxTokens: 20 }, b: { maxTokens: 80 } } }),
    );
    expect(text).toContain('for "b": 60,000 tokens a minute');
  });
});

describe('thin samples', () => {
  async function kindsFor(keys) {
    const planned = await plan(keys);
    return sampleWarnings(planned, (await tablesOf(planned)).runs).map(({ kind }) => kind);
  }

  test('are not reported of enough runs and jobs', async () => {
    expect(await kindsFor({ workload: { herd: 500 } })).toEqual([]);
  });

  test('are reported of few runs, and of few jobs', async () => {
    expect(await kindsFor({ runs: 4, workload: { herd: 500 } })).toEqual(['few-runs']);
    expect(await kindsFor({ workload: { herd: 99 } })).toEqual(['few-jobs']);
  });

  test('are reported of a p99 only if it is bounded', async () => {
    const workload = { herd: 499 };
    expect(await kindsFor({ workload })).toEqual([]);
    expect(await kindsFor({ workload, expect: [{ metric: 'latency_p99_ms', max: '1s' }] })).toEqual([
      'few-jobs',
    ]);
  });

  test('are reported of runs that fall into two groups', async () => {
    const provider = { faults: [{ pause: '1m', rate: 0.5 }] };
    expect(await kindsFor({ runs: 30, provider })).toContain('two-groups');
  });
});

describe('an expectation', () => {
  async function passes(expectation, keys) {
    const planned = await plan({ expect: [expectation], ...keys });
    return checkExpectations(planned.scenario, await tablesOf(planned)).map(({ passed }) => passed);
  }

  test('includes its bounds', async () => {
    expect(await passes({ metric: 'wall_ms', min: '0.78s', max: 780 })).toEqual([true]);
    expect(await passes({ metric: 'wall_ms', min: 781 })).toEqual([false]);
  });

  test('is judged at every sweep point, or at the one that it names', async () => {
    const sweep = { 'workload.herd': [1, 2] };
    expect(await passes({ metric: 'requests', max: 1 }, { sweep })).toEqual([true, false]);
    expect(await passes({ metric: 'requests', max: 1, at: { 'workload.herd': 1 } }, { sweep })).toEqual([
      true,
    ]);
  });

  test('on latency is not met by completing nothing', async () => {
    const provider = { faults: [{ status: 500 }] };
    expect(await passes({ metric: 'latency_p95_ms', max: '1s' }, { provider })).toEqual([false]);
  });
});
