// The tables of a result folder, as files.

import { join } from 'node:path';
import { VERDICTS } from '../../lib/results/claim.ts';
import { type Columns, csvText } from '../../lib/results/csv.ts';
import { CLAIMS_FILE } from '../../lib/results/manifest.ts';
import { type Point, tableValue } from '../../lib/results/point.ts';
import { tableHeader, tableLines } from '../../lib/results/table-text.ts';
import {
  CLAIM_COLUMNS,
  type ClaimRow,
  type Row,
  TABLES,
  type TableName,
  type TableOwner,
} from '../../lib/results/tables.ts';
import { writeWhole } from './files.ts';
import { readCsv } from './read-csv.ts';

export function tableFile(dir: string, experiment: string, table: TableName): string {
  return join(dir, experiment, `${table}.csv`);
}

export function writeTable<Name extends TableName>(
  dir: string,
  { name, scenario }: TableOwner,
  table: Name,
  rows: Row<Name>[],
): Promise<void> {
  return writeWhole(
    tableFile(dir, name, table),
    tableHeader(table, scenario.sweep) + tableLines(table, name, rows),
  );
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
  return readCsv(tableFile(dir, name, table), { ...keys, ...TABLES[table] } as Columns, (cells) => {
    const row = cells as Record<string, unknown>;
    if (row.clock !== 'virtual' && row.clock !== 'real') throw new Error(`"${row.clock}" is not a clock`);
    const point: Point = {};
    for (const { path, values } of swept) {
      const value = values.get(row[path] as string);
      if (value === undefined)
        throw new Error(`${path} is "${row[path]}", which the scenario does not sweep`);
      point[path] = value;
    }
    row.point = point;
    onRow(row as unknown as Row<Name>);
  });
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
  await readCsv(join(dir, CLAIMS_FILE), CLAIM_COLUMNS, (row) => {
    if (!VERDICTS.some((verdict) => verdict === row.verdict))
      throw new Error(`"${row.verdict}" is not a verdict`);
    rows.push(row as ClaimRow);
  });
  return rows;
}
