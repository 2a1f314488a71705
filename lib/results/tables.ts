// The columns of every table in a result folder. They are a promise to users: add to them, never change one.

import { join } from 'node:path';
import { VERDICTS } from './claim.ts';
import { type Columns, csvText, type RowOf, readCsv } from './csv.ts';
import { writeWhole } from './files.ts';
import { CLAIMS_FILE } from './manifest.ts';
import { METRIC_NAMES, type Metric } from './metrics.ts';
import { type Point, type Sweep, tableValue } from './point.ts';

const metrics = Object.fromEntries(METRIC_NAMES.map((name) => [name, 'number?'])) as Record<
  Metric,
  'number?'
>;

const TABLES = {
  runs: { run: 'number', seed: 'number', ...metrics },
  classes: { run: 'number', seed: 'number', class: 'text', ...metrics },
  summary: {
    metric: 'text',
    n: 'number',
    mean: 'number?',
    sd: 'number?',
    median: 'number?',
    min: 'number?',
    max: 'number?',
    ci_low: 'number?',
    ci_high: 'number?',
  },
  comparison: {
    baseline: 'text',
    metric: 'text',
    n: 'number',
    difference: 'number',
    ci_low: 'number?',
    ci_high: 'number?',
    ratio: 'number?',
    p_adjusted: 'number?',
    verdict: 'text',
  },
  attempts: {
    run: 'number',
    job: 'number',
    class: 'text?',
    step: 'text?',
    attempt: 'number',
    arrived_ms: 'number',
    sent_ms: 'number',
    ended_ms: 'number?',
    status: 'number?',
    outcome: 'text?',
    cause: 'text?',
    layer: 'number?',
    wait_ms: 'number?',
    backoff_ms: 'number?',
    retry_after_ms: 'number?',
    gate_wait_ms: 'number?',
    limiter_wait_ms: 'number?',
    first_text_ms: 'number?',
    last_text_ms: 'number?',
    chunks: 'number?',
    input_tokens: 'number',
    output_tokens: 'number',
    generation_start_ms: 'number?',
    generation_end_ms: 'number?',
    billed_tokens: 'number?',
    replayed: 'boolean?',
    job_state: 'text?',
  },
  pending: {
    run: 'number',
    time_ms: 'number',
    class: 'text?',
    state: 'text',
    location: 'text?',
    items: 'number',
    oldest_age_ms: 'number?',
  },
  items: {
    run: 'number',
    job: 'number',
    class: 'text?',
    state: 'text',
    location: 'text?',
    reason: 'text?',
    arrived_ms: 'number',
    steps_done: 'number?',
  },
} as const satisfies Record<string, Columns>;

const CLAIM_COLUMNS = {
  experiment: 'text',
  claim: 'text',
  published: 'number?',
  measured: 'number?',
  low: 'number?',
  high: 'number?',
  clock: 'text',
  parameters: 'text?',
  verdict: 'text',
  reason: 'text',
  id: 'text',
  unit: 'text',
  measured_as_stated: 'number?',
} as const satisfies Columns;

export type ClockName = 'virtual' | 'real';
export type TableName = keyof typeof TABLES;
export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

/** What every row starts with, after the experiment's name. */
export interface RowKey {
  arm: string;
  clock: ClockName;
  point: Point;
}
export type Fields<Name extends TableName> = RowOf<(typeof TABLES)[Name]>;
export type Row<Name extends TableName> = RowKey & Fields<Name>;
export type ClaimRow = RowOf<typeof CLAIM_COLUMNS> & { clock: ClockName; verdict: (typeof VERDICTS)[number] };

/** As much of an experiment as its tables depend on. */
export interface TableOwner {
  name: string;
  scenario: { sweep: Sweep };
}

export function tableFile(dir: string, experiment: string, table: TableName): string {
  return join(dir, experiment, `${table}.csv`);
}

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
