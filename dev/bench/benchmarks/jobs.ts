import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { measureGrowth } from '../tools/growth.ts';

const PER_SECOND = 100;

function traffic(jobs: number): ScenarioInput {
  return {
    provider: { concurrency: 100, faults: [{ status: 503, rate: 0.05 }] },
    workload: { poisson: { perSecond: PER_SECOND, for: `${jobs / PER_SECOND}s` } },
    arms: { careful: { retry: { attempts: 'unlimited' }, gate: 100, timeout: { total: '20s' } } },
  };
}

export default async function jobs({ rounds = 3 }: Setup): Promise<Result> {
  return {
    work: `one run of ${PER_SECOND} arrivals a second, 5% refused, through retries, a gate and a timeout`,
    readings: await measureGrowth(traffic, rounds, { memory: { max: 1000 } }),
  };
}
