// The tables that follow one run of each arm. They can be too long to hold, so figures read them row by row.

import type { Row } from '../../../engine/results/tables.ts';

export type RecordedTable = 'attempts' | 'pending';
export type RecordedRows = { [Name in RecordedTable]: Row<Name>[] };

export interface RowSource {
  scan<Name extends RecordedTable>(table: Name, onRow: (row: Row<Name>) => void): Promise<void>;
  /** What an error calls the table, such as the path of its file. */
  nameOf(table: RecordedTable): string;
}

export function rowsInMemory(rows: RecordedRows): RowSource {
  return {
    async scan(table, onRow) {
      for (const row of rows[table]) onRow(row);
    },
    nameOf: (table) => `The ${table} table`,
  };
}
