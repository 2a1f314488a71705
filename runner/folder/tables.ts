// The tables of a result folder, as files.

import { join } from 'node:path';
import { VERDICTS } from '../../engine/results/claim.ts';
import { type Columns, csvText } from '../../engine/results/csv.ts';
import { CLAIMS_FILE } from '../../engine/results/manifest.ts';
import { errorRateOf } from '../../engine/results/metrics.ts';
import { type Point, tableValue } from '../../engine/results/point.ts';
import { tableHeader, tableLines } from '../../engine/results/table-text.ts';
import {
  CLAIM_COLUMNS,
  type ClaimRow,
  laterColumnsOf,
  type Row,
  TABLES,
  type TableName,
  type TableOwner,
} from '../../engine/results/tables.ts';
import { writeWhole } from './files.ts';
import { readCsv } from './read-csv.ts';

/** A wide sweep's summary has hundreds of thousands of rows, whose text is never held all at once. */
const ROWS_A_WRITE = 500;

export function tableFile(dir: string, experiment: string, table: TableName): string {
  return join(dir, experiment, `${table}.csv`);
}

export function writeTable<Name extends TableName>(
  dir: string,
  { name, scenario }: TableOwner,
  table: Name,
  rows: Row<Name>[],
): Promise<void> {
  function* pieces(): Generator<string> {
    yield tableHeader(table, scenario.sweep);
    for (let from = 0; from < rows.length; from += ROWS_A_WRITE) {
      yield tableLines(table, name, rows.slice(from, from + ROWS_A_WRITE));
    }
  }
  return writeWhole(tableFile(dir, name, table), pieces());
}

/** Row by row, for tables too long to hold. */
export function scanTable<Name extends TableName>(
  dir: string,
  { name, scenario: { sweep } }: TableOwner,
  table: Name,
  onRow: (row: Row<Name>) => void,
): Promise<void> {
  const swept = Object.entries(sweep).map(([path, values]) => ({
    path,
    values: new Map(values.map(tableValue).map((value) => [String(value), value])),
  }));
  const keys = Object.fromEntries(
    ['arm', 'clock', ...Object.keys(sweep)].map((key) => [key, 'text' as const]),
  );
  function pointOf(row: Record<string, unknown>): Point {
    const entries = swept.map(({ path, values }) => {
      const value = values.get(row[path] as string);
      if (value === undefined)
        throw new Error(`${path} is "${row[path]}", which the scenario does not sweep`);
      return [path, value];
    });
    return Object.fromEntries(entries);
  }
  let previous: Record<string, unknown> | undefined;
  let point: Point = {};
  return readCsv(
    tableFile(dir, name, table),
    { ...keys, ...TABLES[table] } as Columns,
    (cells) => {
      const row = cells as Record<string, unknown>;
      if (row.clock !== 'virtual' && row.clock !== 'real') throw new Error(`"${row.clock}" is not a clock`);
      // Neighbouring rows are mostly at one sweep point, and share its object.
      if (swept.some(({ path }) => row[path] !== previous?.[path])) point = pointOf(row);
      previous = row;
      row.point = point;
      // The first release wrote the counts alone.
      if ('error_rate' in row) row.error_rate ??= errorRateOf(row);
      onRow(row as unknown as Row<Name>);
    },
    laterColumnsOf(table),
  );
}

export async function readTable<Name extends TableName>(
  dir: string,
  owner: TableOwner,
  table: Name,
): Promise<Row<Name>[]> {
  const rows: Row<Name>[] = [];
  await scanTable(dir, owner, table, (row) => rows.push(row));
  return rows;
}

export function writeClaims(dir: string, rows: ClaimRow[]): Promise<void> {
  const columns = Object.keys(CLAIM_COLUMNS) as (keyof ClaimRow)[];
  return writeWhole(
    join(dir, CLAIMS_FILE),
    csvText([columns, ...rows.map((row) => columns.map((name) => row[name]))]),
  );
}

export async function readClaims(dir: string): Promise<ClaimRow[]> {
  const rows: ClaimRow[] = [];
  await readCsv(
    join(dir, CLAIMS_FILE),
    CLAIM_COLUMNS,
    (row) => {
      if (!VERDICTS.some((verdict) => verdict === row.verdict))
        throw new Error(`"${row.verdict}" is not a verdict`);
      rows.push(row as ClaimRow);
    },
    laterColumnsOf('claims'),
  );
  return rows;
}
