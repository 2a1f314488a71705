import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Evaluation } from '../../engine/evaluate.ts';
import type { RunId } from '../../engine/executor.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { medianByWall } from '../../lib/results/groups.ts';
import { detailTables, joinDetail } from './detail.ts';
import type { Journal } from './journal.ts';
import { writeTable } from './tables.ts';

export function medianRun(journal: Journal, ids: RunId[]): RunId {
  return medianByWall(ids, (id) => journal.get(id)?.metrics);
}

/** Writes an experiment's tables. Each of `groups` is the finished runs of one cell on one clock. */
export async function publishTables(
  dir: string,
  plan: Plan,
  tables: Evaluation,
  journal: Journal,
  groups: RunId[][],
): Promise<void> {
  const stems = groups.map((ids) => journal.detailStem(medianRun(journal, ids)));

  await mkdir(join(dir, plan.name), { recursive: true });
  await writeTable(dir, plan, 'runs', tables.runs);
  await writeTable(dir, plan, 'summary', tables.summary);
  await writeTable(dir, plan, 'comparison', tables.comparison);
  if (plan.scenario.workload.classes) await writeTable(dir, plan, 'classes', tables.classes);
  for (const table of detailTables({ tracksWork: plan.cells.some((cell) => cell.tracksWork) })) {
    await joinDetail(dir, plan, table, stems);
  }
}
