// How a run's cost grows with its size. Each run has a fresh process, so that none pays for another's heap.

import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import type { Reading } from './benchmark.ts';
import { callOf, finish } from './processes.ts';
import { ratios, repeat } from './rounds.ts';
import { cellOf, runToEnd } from './runs.ts';

/** Without a warm start, compiling would be part of the small run, and flatter the ratio. */
const WARM_UP_SIZE = 10_000;

/** At 100,000 jobs and at ten times that. `targets` bound the small run's time and the large one's memory. */
export async function measureGrowth(
  scenarioOf: (size: number) => ScenarioInput,
  rounds: number,
  targets: Partial<Record<'time' | 'memory', Reading['target']>>,
): Promise<Reading[]> {
  const at = (size: number): ReturnType<typeof finish> =>
    finish(callOf(new URL(import.meta.url), [scenarioOf(WARM_UP_SIZE), scenarioOf(size)]));
  const pairs = await repeat(rounds, async () => ({ small: await at(100_000), large: await at(1_000_000) }));
  const smallMs = pairs.map(({ small }) => Number(small.stdout));
  const largeMs = pairs.map(({ large }) => Number(large.stdout));
  const largeMb = pairs.map(({ large }) => large.peakMb);
  return [
    { label: '100,000 jobs', unit: 'ms', values: smallMs, target: targets.time },
    { label: '1,000,000 jobs', unit: 'ms', values: largeMs },
    { label: 'times as long', unit: 'ratio', values: ratios(largeMs, smallMs), target: { max: 12 } },
    { label: 'peak memory, 1,000,000 jobs', unit: 'MB', values: largeMb, target: targets.memory },
  ];
}

export default async function timeOneRun([warmUp, scenario]: ScenarioInput[]): Promise<number> {
  await runToEnd(await cellOf(warmUp as ScenarioInput));
  const cell = await cellOf(scenario as ScenarioInput);
  const start = performance.now();
  await runToEnd(cell);
  return performance.now() - start;
}
