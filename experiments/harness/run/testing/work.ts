import { planOf } from '../../scenario/plan.ts';
import { sourceOf } from '../../scenario/source.ts';
import { runOnce } from '../run.ts';

/** The first run of a scenario with one arm, and the rows of its pending.csv and items.csv. */
export async function runWork(scenario, arm, clock = 'virtual') {
  const { cells } = await planOf(sourceOf({ ...scenario, arms: { arm } }, 'work'));
  const tables = {};
  const recorder = { attempt() {}, work: (pending, items) => Object.assign(tables, { pending, items }) };
  return { ...(await runOnce(cells[0], clock, 1, { recorder })), ...tables, cell: cells[0] };
}
