import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CLAIMS_FILE, type Manifest } from '../engine/results/manifest.ts';
import { readRuns } from '../runner/folder/runs.ts';
import { readClaims, scanTable, tableFile } from '../runner/folder/tables.ts';
import { withBuiltInArabic } from './built-in-arabic.ts';
import { type StyledArm, styleArms } from './figures/data/arms.ts';
import { Experiment } from './figures/data/experiment.ts';
import type { RowSource } from './figures/data/recorded-rows.ts';

/** The experiments of a result folder that have tables. */
export async function readExperiments(
  dir: string,
  { finished, formatVersion, experiments: stored }: Manifest,
): Promise<Experiment[]> {
  const experiments = formatVersion < 3 ? stored.map(withBuiltInArabic) : stored;
  const allClaims = finished || existsSync(join(dir, CLAIMS_FILE)) ? await readClaims(dir) : [];
  const arms = styleArms(experiments);
  const read: Experiment[] = [];
  for (const [index, record] of experiments.entries()) {
    if (record.status === 'waiting') continue;
    const claims = allClaims.filter(({ experiment }) => experiment === record.name);
    const tables = { ...(await readRuns(dir, record)), claims };
    // The figures summarise the runs themselves, but the page offers this table, so it must be sound.
    await scanTable(dir, record, 'summary', () => {});
    const files: RowSource = {
      scan: (table, onRow) => scanTable(dir, record, table, onRow),
      nameOf: (table) => tableFile(dir, record.name, table),
    };
    read.push(new Experiment(record, arms[index] as StyledArm[], tables, files));
  }
  return read;
}
