import { checkExpectations } from '../../engine/judge/expectations.ts';
import type { ExperimentResult } from '../../engine/judge/finding.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { readManifest } from './manifest.ts';
import { readRuns } from './runs.ts';
import { readClaims, readTable } from './tables.ts';

/** What a finished run of `plans` left in the folder. */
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
      warnings: record.warnings,
      summary: await readTable(dir, plan, 'summary'),
      comparison: await readTable(dir, plan, 'comparison'),
      claims: claims.filter(({ experiment }) => experiment === plan.name),
      expectations: checkExpectations(plan.scenario, tables),
    });
  }
  return results;
}
