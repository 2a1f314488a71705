import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { comparisonRows, summaryRows } from '../../../lib/results/derived.ts';
import { medianByWall } from '../../../lib/results/groups.ts';
import type { RunTables } from '../../../lib/results/runs.ts';
import { writeTable } from '../../../lib/results/tables.ts';
import type { Plan } from '../scenario/plan.ts';
import { detailTables, joinDetail } from './detail.ts';
import type { Entry, Journal, RunId } from './journal.ts';

export function medianRun(journal: Journal, ids: RunId[]): RunId {
  return medianByWall(ids, (id) => journal.get(id)?.metrics);
}

/** Writes an experiment's tables. Each of `groups` is the finished runs of one cell on one clock. */
export async function publishTables(
  dir: string,
  plan: Plan,
  journal: Journal,
  groups: RunId[][],
): Promise<RunTables> {
  const tables: RunTables = { runs: [], classes: [] };
  for (const id of groups.flat()) {
    const { metrics, classes = {} } = journal.get(id) as Entry;
    const key = {
      arm: id.cell.armName,
      clock: id.clock,
      point: id.cell.point,
      run: id.run,
      seed: id.cell.seed,
    };
    tables.runs.push({ ...key, ...metrics });
    for (const [name, ofClass] of Object.entries(classes))
      tables.classes.push({ ...key, class: name, ...ofClass });
  }
  const [baseline = ''] = Object.keys(plan.scenario.arms);
  const stems = groups.map((ids) => journal.detailStem(medianRun(journal, ids)));

  await mkdir(join(dir, plan.name), { recursive: true });
  await writeTable(dir, plan, 'runs', tables.runs);
  await writeTable(dir, plan, 'summary', summaryRows(tables.runs));
  await writeTable(dir, plan, 'comparison', comparisonRows(tables.runs, baseline));
  if (plan.scenario.workload.classes) await writeTable(dir, plan, 'classes', tables.classes);
  for (const table of detailTables({ tracksWork: plan.cells.some((cell) => cell.tracksWork) })) {
    await joinDetail(dir, plan, table, stems);
  }
  return tables;
}
