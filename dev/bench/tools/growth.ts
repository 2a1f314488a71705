// How a run's cost grows with its size. Each run has a fresh process, so that none pays for another's heap.

import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import { callOf, finish } from './processes.ts';
import { repeat } from './rounds.ts';
import { cellOf, runToEnd } from './runs.ts';

/** Without a warm start, compiling would be part of the small run, and flatter the ratio. */
const WARM_UP_SIZE = 10_000;

/** At 100,000 and at ten times that. */
export async function measureGrowth(
  scenarioOf: (size: number) => ScenarioInput,
  rounds: number,
): Promise<Record<'smallMs' | 'largeMs' | 'largeMb', number[]>> {
  const at = (size: number): ReturnType<typeof finish> =>
    finish(callOf(new URL(import.meta.url), [scenarioOf(WARM_UP_SIZE), scenarioOf(size)]));
  const pairs = await repeat(rounds, async () => ({ small: await at(100_000), large: await at(1_000_000) }));
  return {
    smallMs: pairs.map(({ small }) => Number(small.stdout)),
    largeMs: pairs.map(({ large }) => Number(large.stdout)),
    largeMb: pairs.map(({ large }) => large.peakMb),
  };
}

export default async function timeOneRun([warmUp, scenario]: ScenarioInput[]): Promise<number> {
  await runToEnd(await cellOf(warmUp as ScenarioInput));
  const cell = await cellOf(scenario as ScenarioInput);
  const start = performance.now();
  await runToEnd(cell);
  return performance.now() - start;
}
