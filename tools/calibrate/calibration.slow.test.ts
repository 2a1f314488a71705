import { describe, expect, test } from 'vitest';
import { summarize } from '../../lib/stats/summary.ts';
import { runOnClock } from '../../runner/stages/choose.ts';
import { agreementOf } from './agreement.ts';
import { check } from './calibration.ts';
import { AT_ONCE, CHECKS, cellOf, IN_TURN } from './cases.ts';
import { costsOf, networkOf } from './machine.ts';

async function medianWall(fitted, network) {
  const cell = await cellOf(fitted, network);
  const walls = [];
  for (let run = 1; run <= 100; run++) walls.push((await runOnClock(cell, 'virtual', run)).metrics.wall_ms);
  return summarize(walls).median;
}

describe('the fit', () => {
  test('recovers the network of a simulated machine', async () => {
    const network = { latency: '2ms', dispatch: '0.5ms' };
    const times = {
      inTurnMs: await medianWall(IN_TURN, network),
      atOnceMs: await medianWall(AT_ONCE, network),
    };
    const { latency, dispatch } = networkOf(costsOf(times));
    expect(Number.parseFloat(latency)).toBeCloseTo(2, 1);
    expect(Number.parseFloat(dispatch)).toBeCloseTo(0.5, 1);
  });

  test('gives a block that a scenario accepts when a dispatch costs more than a lone call', async () => {
    const cell = await cellOf(IN_TURN, networkOf({ roundTripMs: 1, dispatchMs: 3 }));
    expect(cell.network).toEqual({ latency: 0, dispatch: 3 });
  });
});

describe('agreement', () => {
  const runs = (metric, ...values) => values.map((value) => ({ [metric]: value }));

  test('median times may differ by 5% of the measured one, and no more', () => {
    const real = runs('wall_ms', 90, 100, 500);
    expect(agreementOf(runs('wall_ms', 1, 96, 97), real).agrees).toBe(true);
    for (const median of [94, 106]) {
      const { agrees, times } = agreementOf(runs('wall_ms', 1, median, 200), real);
      expect(agrees).toBe(false);
      expect(times[0].gap).toBeCloseTo(median / 100 - 1);
    }
  });

  test('counts must be equal run by run, not on average', () => {
    const { unequal, agrees } = agreementOf(runs('requests', 5, 6, 7), runs('requests', 5, 7, 6));
    expect(agrees).toBe(false);
    expect(unequal).toEqual([
      { metric: 'requests', run: 2, virtual: 6, real: 7 },
      { metric: 'requests', run: 3, virtual: 7, real: 6 },
    ]);
  });

  test('a race excuses the refusals, but not the outcomes', () => {
    expect(agreementOf(runs('rejected', 5), runs('rejected', 6), true).agrees).toBe(true);
    expect(agreementOf(runs('completed', 5), runs('completed', 6), true).agrees).toBe(false);
  });
});

describe('the checked cases', () => {
  test.each(CHECKS)('$name ends within seconds, so that the command takes about a minute', async (each) => {
    const { metrics } = await runOnClock(await cellOf(each), 'virtual', 1);
    expect(metrics.wall_ms).toBeLessThan(10_000);
  });

  test('a seed gives the same faults, and so the same counts, on real sockets', async () => {
    const faulty = CHECKS.find(({ name }) => name === 'random-faults');
    const result = await check(faulty, { latency: '0ms', dispatch: '0ms' }, 2, new AbortController().signal);
    expect(result.counted).toContain('requests');
    expect(result.unequal).toEqual([]);
  }, 60_000);
});
