import { tablesOf } from '../../engine/scenario/testing/scenarios.ts';
import { findSource } from '../../runner/scenario/find.ts';
import { loadPlan } from '../../runner/scenario/load.ts';

const made = new Map();

/** A built-in's plan and tables. Test files that share a process share the runs. */
export async function runBuiltIn(name, runs?) {
  const plan = await loadPlan(await findSource(name), { runs });
  const key = `${name} ${plan.scenario.runs}`;
  if (!made.has(key)) made.set(key, await tablesOf(plan));
  return { plan, tables: made.get(key) };
}
