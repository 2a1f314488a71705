import { runOnce } from '../../../experiments/harness/run/run.ts';
import { type Cell, planOf } from '../../../experiments/harness/scenario/plan.ts';
import type { ScenarioInput } from '../../../experiments/harness/scenario/schema.ts';
import { sourceOf } from '../../../experiments/harness/scenario/source.ts';
import type { Metrics } from '../../../lib/results/metrics.ts';

/** The first arm at the first sweep point. */
export async function cellOf(scenario: ScenarioInput): Promise<Cell> {
  return (await planOf(sourceOf(scenario, 'bench'))).cells[0] as Cell;
}

/** One virtual run, which must not be quick by leaving work undone. */
export async function runToEnd(cell: Cell, run = 1): Promise<Required<Metrics>> {
  const metrics = (await runOnce(cell, 'virtual', run)).metrics as Required<Metrics>;
  const { jobs, completed } = metrics;
  if (completed !== jobs) throw new Error(`Only ${completed} of ${jobs} jobs completed.`);
  return metrics;
}
