import { runOnClock } from '../../../runner/stages/choose.ts';

/** A plan's runs on the virtual clock, made in this thread and written nowhere. */
export async function tablesOf({ cells, scenario }) {
  const tables = { runs: [], classes: [] };
  for (const cell of cells) {
    for (let run = 1; run <= scenario.runs; run++) {
      const { metrics, classes = {} } = await runOnClock(cell, 'virtual', run);
      const key = { arm: cell.armName, point: cell.point, clock: 'virtual', run, seed: cell.seed };
      tables.runs.push({ ...key, ...metrics });
      tables.classes.push(
        ...Object.entries(classes).map(([name, each]) => ({ ...key, class: name, ...each })),
      );
    }
  }
  return tables;
}
