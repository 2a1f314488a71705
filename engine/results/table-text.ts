import { csvText } from './csv.ts';
import type { Sweep } from './point.ts';
import { type Row, TABLES, type TableName } from './tables.ts';

export function tableHeader(table: TableName, sweep: Sweep): string {
  return csvText([['experiment', 'arm', 'clock', ...Object.keys(sweep), ...Object.keys(TABLES[table])]]);
}

export function tableLines<Name extends TableName>(
  table: Name,
  experiment: string,
  rows: Row<Name>[],
): string {
  const columns = Object.keys(TABLES[table]) as (keyof Row<Name>)[];
  return csvText(
    rows.map((row) => [
      experiment,
      row.arm,
      row.clock,
      ...Object.values(row.point),
      ...columns.map((name) => row[name]),
    ]),
  );
}
