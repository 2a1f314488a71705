// The columns of every table in a result folder. They are a promise to users: add to them, never change one.

import type { VERDICTS } from './claim.ts';
import type { Columns, RowOf } from './csv.ts';
import { METRIC_NAMES, type Metric } from './metrics.ts';
import type { Point, Sweep } from './point.ts';

const metrics = Object.fromEntries(METRIC_NAMES.map((name) => [name, 'number?'])) as Record<
  Metric,
  'number?'
>;

export const TABLES = {
  runs: { run: 'number', seed: 'number', ...metrics },
  classes: { run: 'number', seed: 'number', class: 'text', ...metrics },
  providers: {
    run: 'number',
    seed: 'number',
    provider: 'text',
    requests: 'number',
    rejected: 'number',
    billed: 'number',
    billed_tokens: 'number',
    cached_tokens: 'number?',
    cost: 'number?',
  },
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
    provider: 'text?',
    reason: 'text?',
    cooldown_wait_ms: 'number?',
    queue_wait_ms: 'number?',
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

export const CLAIM_COLUMNS = {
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
  source: 'text?',
  repeat_of: 'text?',
  assumed: 'boolean?',
  runs: 'number?',
  runs_held: 'number?',
} as const satisfies Columns;

/** The last column that the first release wrote. A folder may lack any that come after it. */
const LAST_OF_FIRST_RELEASE: Record<string, string> = {
  runs: 'unnoticed_ms',
  classes: 'unnoticed_ms',
  summary: 'ci_high',
  comparison: 'verdict',
  attempts: 'job_state',
  claims: 'measured_as_stated',
};

export function laterColumnsOf(table: TableName | 'claims'): string[] {
  const names = Object.keys(table === 'claims' ? CLAIM_COLUMNS : TABLES[table]);
  const last = LAST_OF_FIRST_RELEASE[table];
  return last ? names.slice(names.indexOf(last) + 1) : [];
}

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

export interface RunTables {
  runs: Row<'runs'>[];
  classes: Row<'classes'>[];
  /** Where the scenario names its providers. */
  providers?: Row<'providers'>[];
}

/** As much of an experiment as its tables depend on. */
export interface TableOwner {
  name: string;
  scenario: { sweep: Sweep };
}
