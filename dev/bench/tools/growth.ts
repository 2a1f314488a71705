// How a run's cost grows with its size. Each run has a fresh process, so that none pays for another's heap.

import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import { callOf, finish } from './processes.ts';
import { timeRounds } from './rounds.ts';
import { cellOf, runToEnd } from './runs.ts';

/** Without a warm start, compiling would be part of the small run, and flatter the ratio. */
const WARM_UP_SIZE = 10_000;

export interface Growth {
  smallMs: number[];
  largeMs: number[];
  largeMb: number[];
}

/** At `size` and at ten times that. */
export async function measureGrowth(
  scenarioOf: (size: number) => ScenarioInput,
  size: number,
  rounds: number,
): Promise<Growth> {
  const inFreshProcess = (jobs: number): ReturnType<typeof finish> =>
    finish(callOf(new URL(import.meta.url), [scenarioOf(WARM_UP_SIZE), scenarioOf(jobs)]));
  const growth: Growth = { smallMs: [], largeMs: [], largeMb: [] };
  for (let round = 0; round < rounds; round++) {
    const [small, large] = [await inFreshProcess(size), await inFreshProcess(10 * size)];
    growth.smallMs.push(Number(small.stdout));
    growth.largeMs.push(Number(large.stdout));
    growth.largeMb.push(large.peakMb);
  }
  return growth;
}

export default async function timeOneRun([warmUp, scenario]: [
  ScenarioInput,
  ScenarioInput,
]): Promise<number> {
  await runToEnd(await cellOf(warmUp));
  const cell = await cellOf(scenario);
  const { run } = await timeRounds({ run: () => runToEnd(cell) }, 1, { warmUp: false });
  return run[0] as number;
}
