import type { Command } from 'commander';
import { historyOf, type JobHistory } from '../../engine/explain/history.ts';
import { historyRows } from '../../engine/explain/rows.ts';
import { nameRun } from '../../engine/run/run.ts';
import { findRun, type RunQuery, type StoredRun } from '../../runner/folder/stored-run.ts';
import { stageFor } from '../../runner/stages/choose.ts';
import { collect, wholeNumber, worstOr } from '../arguments.ts';
import { type JsonFlag, paint, plain, print, printJson, table, warn } from '../output.ts';

interface Flags extends RunQuery, JsonFlag {
  job: number | 'worst';
}

export function declareFlags(command: Command): void {
  command
    .option('--arm <name>', '(default: the baseline)')
    .option('--run <n>', "(default: the baseline's median run)", wholeNumber(1))
    .option('--job <n|worst>', 'a job, counted from 1, or the slowest', worstOr(wholeNumber(1)), 'worst')
    .option('--at <path=value>', 'the sweep point (default: the first); repeatable', collect);
}

export default async function explain(dir: string, experiment: string, flags: Flags): Promise<void> {
  const stored = await findRun(dir, experiment, flags);
  const { cell, row } = stored;
  const history = await historyOf(stored, stageFor(cell, 'virtual'), flags.job);
  const matches = history.differences.length === 0;
  if (!matches) warn(describeMismatch(stored, history));
  if (flags.json) {
    printJson({
      experiment,
      arm: row.arm,
      point: row.point,
      run: row.run,
      seed: row.seed,
      matches,
      ...history,
    });
    return;
  }
  const about = [
    // The jobs of a warm-up have numbers, but are not counted.
    cell.warmup ? `Job ${history.job}` : `Job ${history.job} of ${row.jobs}`,
    history.arrived_ms < (cell.warmup ?? 0) && 'in the warm-up',
    history.class && `class "${history.class}"`,
    flags.job === 'worst' && 'the slowest',
  ];
  print(paint('bold', plain(`${nameRun(cell, row.run)} (simulated)`)));
  print(plain(`${about.filter(Boolean).join(', ')}.\n`));
  print(
    table(
      ['at', 'what', 'why'],
      historyRows(history, cell.arm).map((cells) => cells.map(plain)),
    ),
  );
  print(
    matches
      ? '\nThe replay matches the stored run.'
      : paint('red', '\nThe replay no longer matches the stored run.'),
  );
}

function describeMismatch({ changedInputs }: StoredRun, { differences }: JobHistory): string {
  const cause =
    changedInputs.length > 0
      ? `${changedInputs.join(' and ')} has changed`
      : 'Either the folder was edited, or this release simulates it differently';
  return `The replay no longer matches the stored run (${differences.slice(0, 5).join('; ')}). ${cause}, so the story is the replay's.`;
}
