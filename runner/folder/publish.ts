import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Evaluation } from '../../engine/evaluate.ts';
import { byCell, type RunId } from '../../engine/executor.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { detailTables, joinDetail } from './detail.ts';
import type { Journal } from './journal.ts';
import { writeTable } from './tables.ts';

/** Writes an experiment's tables. `ids` are the runs that were evaluated. */
export async function publishTables(
  dir: string,
  plan: Plan,
  tables: Evaluation,
  journal: Journal,
  ids: RunId[],
): Promise<void> {
  const stems = byCell(ids).map((ofCell) => journal.detailStem(journal.recordedRun(ofCell)));

  await mkdir(join(dir, plan.name), { recursive: true });
  await writeTable(dir, plan, 'runs', tables.runs);
  await writeTable(dir, plan, 'summary', tables.summary);
  await writeTable(dir, plan, 'comparison', tables.comparison);
  if (plan.scenario.workload.classes) await writeTable(dir, plan, 'classes', tables.classes);
  if (tables.providers) await writeTable(dir, plan, 'providers', tables.providers);
  for (const table of detailTables({ tracksWork: plan.cells.some((cell) => cell.tracksWork) })) {
    await joinDetail(dir, plan, table, stems);
  }
}
