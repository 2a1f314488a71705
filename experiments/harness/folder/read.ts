import { type ExperimentRecord, readManifest } from '../../../lib/results/manifest.ts';
import { type RunTables, readRuns } from '../../../lib/results/runs.ts';
import { type ClaimRow, type Row, readClaims, readTable } from '../../../lib/results/tables.ts';
import { type Check, checkExpectations } from '../judge/expectations.ts';
import type { Plan } from '../scenario/plan.ts';

export interface ExperimentResult extends RunTables {
  record: ExperimentRecord;
  summary: Row<'summary'>[];
  comparison: Row<'comparison'>[];
  claims: ClaimRow[];
  expectations: Check[];
}

/** What a finished run of `plans` left in the folder, so that what is shown is what was saved. */
export async function readResults(dir: string, plans: Plan[]): Promise<ExperimentResult[]> {
  const { experiments } = await readManifest(dir);
  const claims = await readClaims(dir);
  const results: ExperimentResult[] = [];
  for (const [index, plan] of plans.entries()) {
    const record = experiments[index] as ExperimentRecord;
    const tables = await readRuns(dir, record);
    results.push({
      ...tables,
      record,
      summary: await readTable(dir, plan, 'summary'),
      comparison: await readTable(dir, plan, 'comparison'),
      claims: claims.filter(({ experiment }) => experiment === plan.name),
      expectations: checkExpectations(plan.scenario, tables),
    });
  }
  return results;
}
