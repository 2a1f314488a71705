import { loadPlan } from '../../../runner/scenario/load.ts';
import { runOnClock } from '../../../runner/stages/choose.ts';
import { sourceOf } from '../../scenario/source.ts';

/** The first run of a scenario with one arm, and the rows of its pending.csv and items.csv. */
export async function runWork(scenario, arm, clock = 'virtual') {
  const { cells } = await loadPlan(sourceOf({ ...scenario, arms: { arm } }, 'work'));
  const tables = {};
  const recorder = { attempt() {}, work: (pending, items) => Object.assign(tables, { pending, items }) };
  return { ...(await runOnClock(cells[0], clock, 1, { recorder })), ...tables, cell: cells[0] };
}
