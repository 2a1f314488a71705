import { expect, test } from 'vitest';
import { Streams } from '../../lib/time/random.ts';
import { expectedJobs } from '../scenario/classes.ts';
import { planOf } from '../scenario/plan.ts';
import { sourceOf } from '../scenario/source.ts';
import { arrivalsOf } from './arrivals.ts';

async function classOf(workload) {
  return (await planOf(sourceOf({ workload, arms: { bare: {} } }, 's'))).cells[0].classes[0];
}

test('a spike multiplies the arrivals inside it, and leaves the others as they were', async () => {
  const poisson = { perSecond: 100, for: '30s' };
  const spiked = await classOf({ poisson, spike: { factor: 2.5, from: '10s', for: '10s' } });
  const [plain, times] = [await classOf({ poisson }), spiked].map((each) => [
    ...arrivalsOf(each, Streams.fromSeed(1)).times,
  ]);
  const isOutside = (time) => time < 10_000 || time >= 20_000;
  expect(times.filter(isOutside)).toEqual(plain.filter(isOutside));
  expect(Math.abs(times.filter((time) => !isOutside(time)).length - 2500)).toBeLessThan(150);
  expect(expectedJobs(spiked)).toBe(4500);
});
