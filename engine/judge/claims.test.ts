import { describe, expect, test } from 'vitest';
import { parseSetting } from '../scenario/paths.ts';
import { planOf } from '../scenario/plan.ts';
import { sourceOf } from '../scenario/source.ts';
import { tablesOf } from '../scenario/testing/scenarios.ts';
import { judgeClaims } from './claims.ts';

// A gate of 3 takes ⌈9 ÷ 3⌉ × 13 tokens: 2,340 ms at 60 ms a token, and 390 ms at 10 ms.
async function judged(claims, { settings = [], runs = 5, ...keys } = {}) {
  const scenario = {
    workload: { herd: 9 },
    arms: { gate: { gate: 3 }, open: {} },
    sweep: { 'provider.tokenDelay': ['60ms', '10ms'] },
    claims: claims.map((claim, index) => ({
      id: `c${index}`,
      text: 't',
      arm: 'gate',
      metric: 'wall_ms',
      ...claim,
    })),
    ...keys,
  };
  const plan = await planOf(sourceOf(scenario, 's'), { runs, settings: settings.map(parseSetting) });
  return judgeClaims(plan, await tablesOf(plan));
}

describe('a verdict', () => {
  test.each([
    [{ published: 2340 }, 'reproduced'],
    [{ published: 2400 }, 'reproduced'],
    [{ published: 2600 }, 'not-reproduced'],
    [{ published: 2300 }, 'not-reproduced'],
    [{ published: 400 }, 'needs-other-parameters'],
    [{ published: 400, at: { 'provider.tokenDelay': '10ms' } }, 'reproduced'],
    [{ metric: 'requests', published: 9 }, 'reproduced'],
    [{ metric: 'requests', published: 10 }, 'not-reproduced'],
    [{ dividedBy: { arm: 'open' }, published: 3 }, 'reproduced'],
    [{ dividedBy: { arm: 'open' }, published: 4 }, 'not-reproduced'],
    [{ min: 2000 }, 'reproduced'],
    [{ max: 1000 }, 'needs-other-parameters'],
    [{ min: 3000 }, 'not-reproduced'],
    [{ metric: 'cost', max: 1 }, 'not-reproduced'],
    [{ published: 2340.4, table: { sd: 0, n: 100, rounding: 0.5 } }, 'reproduced'],
    [{ published: 2340.9, table: { sd: 0, n: 100, rounding: 0.5 } }, 'not-reproduced'],
    [{ published: 2345, table: { sd: 50, n: 100, rounding: 0 } }, 'reproduced'],
    [{ published: 2500, table: { sd: 50, n: 100, rounding: 0 } }, 'not-reproduced'],
  ])('on %j is %s', async (claim, verdict) => {
    expect(await judged([claim])).toMatchObject([{ verdict }]);
  });

  test('names the parameters that it needs, and keeps the figure at the stated ones', async () => {
    expect(await judged([{ published: 400 }])).toMatchObject([
      { parameters: 'provider.tokenDelay=10ms', measured: 390, measured_as_stated: 2340 },
    ]);
  });

  test('is not "reproduced" at parameters that --set changed, unless they concern another arm', async () => {
    const claims = [{ metric: 'requests', published: 9 }];
    const verdictWith = async (setting) => (await judged(claims, { settings: [setting] }))[0];
    expect(await verdictWith('arms.gate.gate=2')).toMatchObject({
      verdict: 'needs-other-parameters',
      parameters: 'arms.gate.gate=2',
    });
    expect(await verdictWith('provider.tokenDelay=5ms')).toMatchObject({
      parameters: 'provider.tokenDelay=5ms',
    });
    expect(await verdictWith('provider.tokenDelay=0.06s')).toMatchObject({ verdict: 'reproduced' });
    expect(await verdictWith('arms.open.gate=2')).toMatchObject({ verdict: 'reproduced' });
  });

  test('follows the figures published with it, but not one that fits nowhere', async () => {
    const requests = { metric: 'requests', published: 9, together: 'run' };
    const verdicts = async (published) =>
      (await judged([requests, { published, together: 'run' }])).map(({ verdict }) => verdict);
    expect(await verdicts(400)).toEqual(['needs-other-parameters', 'needs-other-parameters']);
    expect(await verdicts(1)).toEqual(['reproduced', 'not-reproduced']);
  });

  test('on a stand-in names how that arm differs, and keeps the figure of the stated arm', async () => {
    // Two slots take 5 waves.
    const keys = { arms: { gate: { gate: 3 }, narrow: { gate: 2 } } };
    const claim = (published) => ({ published, standIns: { gate: 'narrow' } });
    const rows = await judged([2340, 3900, 650].map(claim), keys);
    expect(rows).toMatchObject([
      { verdict: 'reproduced', parameters: undefined },
      { verdict: 'needs-other-parameters', parameters: 'arms.narrow.gate=2', measured_as_stated: 2340 },
      { parameters: 'provider.tokenDelay=10ms, arms.narrow.gate=2', measured: 650 },
    ]);
    expect(rows[2].reason).toMatch(/2\.34 s.*390 ms.*3\.9 s.*650 ms/);
    await expect(judged([claim(1)])).rejects.toThrow('there is no arm "narrow"');
  });

  test('says what it assumes and what was fitted', async () => {
    const [row] = await judged([{ published: 2340, assumes: 'timers are exact' }], {
      fitted: ['workload.herd'],
    });
    expect(row.reason).toContain('rests on an assumption of the virtual clock: timers are exact');
    expect(row.parameters).toBe('workload.herd=9 (fitted)');
  });

  test('on a table is not given by too few runs, or at another size', async () => {
    const claims = [{ published: 2340, table: { sd: 50, n: 100, rounding: 0 } }];
    expect(await judged(claims, { runs: 2 })).toMatchObject([
      { verdict: 'not-reproduced', reason: expect.stringContaining('takes 5 runs') },
    ]);
    expect(await judged(claims, { settings: ['workload.herd=10'] })).toEqual([]);
  });
});
