// The tables that follow one run of each arm. A run writes its rows to files of its own as it goes,
// and those of the chosen runs are joined later, so that no long run is held in memory.

import { appendFileSync, closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import type { RunId } from '../../engine/executor.ts';
import { tableHeader, tableLines } from '../../engine/results/table-text.ts';
import type { Fields, Row, TableOwner } from '../../engine/results/tables.ts';
import type { AttemptFields } from '../../engine/run/attempt-log.ts';
import type { RunOptions, RunResult } from '../../engine/run/run.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { runOnClock } from '../stages/choose.ts';
import { writeWhole } from './files.ts';
import { tableFile } from './tables.ts';

type DetailTable = 'attempts' | 'pending' | 'items';
/** Few enough that the garbage collector frees the rows and their text in its quick, minor collections. */
const ROWS_A_WRITE = 200;
const BYTES_A_COPY = 256 * 1024;

export function detailTables({ tracksWork }: Pick<Cell, 'tracksWork'>): DetailTable[] {
  return tracksWork ? ['attempts', 'pending', 'items'] : ['attempts'];
}

export async function runRecorded(
  { cell, clock, run }: RunId,
  stem: string,
  signal?: AbortSignal,
  play = (options: RunOptions): Promise<RunResult> => runOnClock(cell, clock, run, options),
): Promise<RunResult> {
  const key = { arm: cell.armName, clock, point: cell.point, run };
  function append<Name extends DetailTable>(table: Name, rows: Omit<Fields<Name>, 'run'>[]): void {
    const keyed = rows.map((row) => Object.assign(row, key) as unknown as Row<Name>);
    appendFileSync(`${stem}.${table}`, tableLines(table, cell.experiment, keyed));
  }
  for (const table of detailTables(cell)) writeFileSync(`${stem}.${table}`, '');

  const attempts: AttemptFields[] = [];
  const result = await play({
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
  function* pieces(): Generator<string | Buffer> {
    yield tableHeader(table, owner.scenario.sweep);
    yield* contentsOf(stems.map((stem) => `${stem}.${table}`));
  }
  return writeWhole(tableFile(dir, owner.name, table), pieces());
}

/**
 * The files' bytes, end to end. A wide sweep has thousands of tiny files, for which a stream each would cost
 * far more than the reading, so they are gathered in one buffer. Each piece is valid until the next is taken.
 */
function* contentsOf(files: string[]): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(BYTES_A_COPY);
  let filled = 0;
  for (const file of files) {
    const descriptor = openSync(file, 'r');
    try {
      for (let read = -1; read !== 0; ) {
        read = readSync(descriptor, buffer, filled, buffer.length - filled, null);
        filled += read;
        if (filled < buffer.length) continue;
        yield buffer;
        filled = 0;
      }
    } finally {
      closeSync(descriptor);
    }
  }
  yield buffer.subarray(0, filled);
}
