// The tables that follow one run of each arm. A run writes its rows to files of its own as it goes,
// and those of the chosen runs are joined later, so that no long run is held in memory.

import { appendFileSync, createReadStream, writeFileSync } from 'node:fs';
import type { RunId } from '../../engine/executor.ts';
import type { AttemptFields } from '../../engine/run/attempt-log.ts';
import type { RunResult } from '../../engine/run/run.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { tableHeader, tableLines } from '../../lib/results/table-text.ts';
import type { Fields, Row, TableOwner } from '../../lib/results/tables.ts';
import { runOnClock } from '../stages/choose.ts';
import { writeWhole } from './files.ts';
import { tableFile } from './tables.ts';

export type DetailTable = 'attempts' | 'pending' | 'items';
/** Few enough that the rows and their pieces of text are collected young, which costs next to nothing. */
const ROWS_A_WRITE = 200;

export function detailTables({ tracksWork }: Pick<Cell, 'tracksWork'>): DetailTable[] {
  return tracksWork ? ['attempts', 'pending', 'items'] : ['attempts'];
}

export async function runRecorded(
  { cell, clock, run }: RunId,
  stem: string,
  signal?: AbortSignal,
): Promise<RunResult> {
  const key = { arm: cell.armName, clock, point: cell.point, run };
  function append<Name extends DetailTable>(table: Name, rows: Omit<Fields<Name>, 'run'>[]): void {
    const keyed = rows.map((row) => Object.assign(row, key) as unknown as Row<Name>);
    appendFileSync(`${stem}.${table}`, tableLines(table, cell.experiment, keyed));
  }
  for (const table of detailTables(cell)) writeFileSync(`${stem}.${table}`, '');

  const attempts: AttemptFields[] = [];
  const result = await runOnClock(cell, clock, run, {
    signal,
    recorder: {
      attempt(row) {
        if (attempts.push(row) === ROWS_A_WRITE) append('attempts', attempts.splice(0));
      },
      work(pending, items) {
        append('pending', pending);
        append('items', items);
      },
    },
  });
  append('attempts', attempts);
  return result;
}

export function joinDetail(
  dir: string,
  owner: TableOwner,
  table: DetailTable,
  stems: string[],
): Promise<void> {
  async function* pieces(): AsyncGenerator<string | Buffer> {
    yield tableHeader(table, owner.scenario.sweep);
    for (const stem of stems) yield* createReadStream(`${stem}.${table}`);
  }
  return writeWhole(tableFile(dir, owner.name, table), pieces());
}
