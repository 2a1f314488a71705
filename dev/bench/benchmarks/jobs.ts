import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { measureGrowth } from '../tools/growth.ts';
import { ratios } from '../tools/rounds.ts';

const PER_SECOND = 100;

function traffic(jobs: number): ScenarioInput {
  return {
    provider: { concurrency: 100, faults: [{ status: 503, rate: 0.05 }] },
    workload: { poisson: { perSecond: PER_SECOND, for: `${jobs / PER_SECOND}s` } },
    arms: { careful: { retry: { attempts: 'unlimited' }, gate: 100, timeout: { total: '20s' } } },
  };
}

export default async function jobs({ rounds = 3 }: Setup): Promise<Result> {
  const { smallMs, largeMs, largeMb } = await measureGrowth(traffic, rounds);
  return {
    work: `one run of ${PER_SECOND} arrivals a second, 5% refused, through retries, a gate and a timeout`,
    readings: [
      { label: '100,000 jobs', unit: 'ms', values: smallMs },
      { label: '1,000,000 jobs', unit: 'ms', values: largeMs },
      { label: 'times as long', unit: 'ratio', values: ratios(largeMs, smallMs), target: { max: 12 } },
      { label: 'peak memory, 1,000,000 jobs', unit: 'MB', values: largeMb, target: { max: 1000 } },
    ],
  };
}
