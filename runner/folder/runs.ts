import { mainClockOf } from '../../engine/results/groups.ts';
import { classNamesOf, type ExperimentRecord } from '../../engine/results/manifest.ts';
import { countPoints } from '../../engine/results/point.ts';
import type { RunTables } from '../../engine/results/tables.ts';
import { InputError } from '../../lib/input/errors.ts';
import { readTable, tableFile } from './tables.ts';

/** A file that was cut between two lines still parses, so its rows are counted against the manifest. */
export async function readRuns(dir: string, record: ExperimentRecord): Promise<RunTables> {
  const { arms, sweep, runs: runsOfEach } = record.scenario;
  function expectRows(table: keyof RunTables, found: number, due: number): void {
    if (found === due) return;
    throw new InputError(
      `${tableFile(dir, record.name, table)} is damaged: it has ${found} of the manifest's ${due} runs. Run it again with --force.`,
    );
  }

  const runs = await readTable(dir, record, 'runs');
  const mainClock = mainClockOf(runs);
  const cells = countPoints(sweep) * Object.keys(arms).length;
  const found = runs.filter(({ arm, clock }) => clock === mainClock && Object.hasOwn(arms, arm));
  expectRows('runs', found.length, cells * runsOfEach);

  const classCount = classNamesOf(record).length;
  const classes = classCount > 0 ? await readTable(dir, record, 'classes') : [];
  expectRows('classes', classes.length, runs.length * classCount);
  const providerCount = Object.keys(Object(record.scenario.providers)).length;
  if (providerCount === 0) return { runs, classes };
  const providers = await readTable(dir, record, 'providers');
  expectRows('providers', providers.length, runs.length * providerCount);
  return { runs, classes, providers };
}
