import type { Metrics } from '../../../engine/results/metrics.ts';
import type { Cell } from '../../../engine/scenario/plan.ts';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import { sourceOf } from '../../../engine/scenario/source.ts';
import { loadPlan } from '../../../runner/scenario/load.ts';
import { runOnClock } from '../../../runner/stages/choose.ts';

/** The first arm at the first sweep point. */
export async function cellOf(scenario: ScenarioInput): Promise<Cell> {
  return (await loadPlan(sourceOf(scenario, 'bench'))).cells[0] as Cell;
}

/** One virtual run, which must not be quick by leaving work undone. */
export async function runToEnd(cell: Cell, run = 1): Promise<Required<Metrics>> {
  const metrics = (await runOnClock(cell, 'virtual', run)).metrics as Required<Metrics>;
  const { jobs, completed } = metrics;
  if (completed !== jobs) throw new Error(`Only ${completed} of ${jobs} jobs completed.`);
  return metrics;
}
