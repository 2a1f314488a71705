// A log is a trace that also says how long each request took, and how it ended.

import { median } from 'simple-statistics';
import { formatValue } from '../../engine/results/format.ts';
import type { TraceNotes, TraceOptions } from '../../engine/scenario/trace.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Wanted } from './columns.ts';
import { ROLES, type Role, type TimeUnit } from './formats.ts';
import { numberReader, readTokens } from './numbers.ts';
import { type Requests, readRequests } from './requests.ts';
import { SUCCEEDED, UNREADABLE } from './status-codes.ts';
import type { Column } from './table.ts';
import { momentsOf, UNIT_MS } from './times.ts';

export interface LogOptions extends Omit<TraceOptions, 'columns'> {
  named?: Wanted['named'];
  durationUnit?: TimeUnit;
}

export interface LoggedRequest {
  /** Since the earliest request. */
  timeMs?: number;
  /** Jobs are numbered from 0 as they arrive. No id of the log's is kept. */
  job: number;
  /** Its place among the job's rows, from 1. */
  attempt: number;
  status: number;
  inputTokens?: number;
  outputTokens?: number;
  /** Parts of the input and of the output. */
  cachedTokens?: number;
  reasoningTokens?: number;
  /** Both from the start, and only for a request that succeeded. */
  firstTextMs?: number;
  latencyMs?: number;
  /** How long a request took that did not succeed. */
  failedAfterMs?: number;
  /** How many users the benchmark had at once. */
  concurrency?: number;
  group?: string;
}

export interface Log {
  format: string;
  /** The columns that were read. */
  columns: Wanted['named'];
  /** In order of arrival, or in the file's order if it has no timestamps. */
  requests: LoggedRequest[];
  /** What told the jobs apart. Where nothing did, each request counts as a job. */
  jobsFrom?: Requests['jobsFrom'];
  notes: TraceNotes;
}

/** The median request of any model takes longer than the first, and less than the second. */
const PLAUSIBLE_MS = {
  firstToken: [2, 600_000],
  latency: [20, 1_200_000],
  generation: [20, 1_200_000],
} as const;
const STATED_UNIT =
  /(?:[\s_(-]|(?<=[a-z])(?=[A-Z]))(?:(?<unit>[mMuUnN][sS])|[sS](?:ec|econds|EC|ECONDS)?)\)?$/;

/** The milliseconds of a row's span, if it has one. */
interface Span {
  column: Column;
  at(row: number): number | undefined;
}

/** `setting` says how the user spells an option, for messages. */
export async function readLog(file: string, options: LogOptions, setting: Wanted['setting']): Promise<Log> {
  const lack =
    "no measured times. Export each request's latency and the time to its first token, or name their columns " +
    `with ${setting('columns.latency')} and ${setting('columns.firstToken')}.`;
  const oneOf: Role[] = ['latency', 'firstToken', 'endTime'];
  const { named = {} } = options;
  const read = await readRequests(file, { roles: ROLES, oneOf, named, lack, setting }, options);
  const { table, statuses, inputTokens, outputTokens, timesMs, firstRows, attempts } = read;
  const unreadable = statuses.indexOf(UNREADABLE);
  if (unreadable >= 0) {
    throw table
      .column('status')
      ?.errorAt(
        unreadable,
        `is neither an HTTP status nor a word such as success or error. Mend it, or name another column with ${setting('columns.status')}.`,
      );
  }

  const first = spanOf(read, options, 'firstToken', 'firstTokenTime');
  const whole = spanOf(read, options, 'latency', 'endTime');
  const generation = spanOf(read, options, 'generation');
  const [cached, reasoning, concurrency] = (['cachedTokens', 'reasoningTokens', 'concurrency'] as const).map(
    (role) => {
      const column = table.column(role);
      return column?.cells.some(Boolean) ? readTokens(column, read.style) : undefined;
    },
  );
  const groups = table.column('group')?.cells;
  const requests = Array.from(statuses, (status, row): LoggedRequest => {
    // A failed row's times are read too, so that an end before its start is never passed over.
    const [firstMs, generated] = [first?.at(row), generation?.at(row)];
    const latency = whole?.at(row) ?? (generated && (firstMs ?? 0) + generated);
    const isTimed = status === SUCCEEDED;
    // Clocks that round to a millisecond can put the two in either order.
    if (isTimed && first && firstMs && latency && firstMs > latency + 1) {
      throw first.column.errorAt(
        row,
        `puts the first token after the end, which is at ${formatValue(latency, 'ms')}. Mend the row, or check that both have one unit.`,
      );
    }
    // For an answer that was not streamed, logs give 0 or the end.
    const isStreamed = !latency || (firstMs ?? 0) < latency || outputTokens?.[row] === 1;
    return {
      timeMs: timesMs?.[row],
      job: firstRows[row] as number,
      attempt: attempts[row] as number,
      status,
      inputTokens: inputTokens?.[row],
      outputTokens: outputTokens?.[row],
      cachedTokens: cached?.[row],
      reasoningTokens: reasoning?.[row],
      firstTextMs: (isTimed && isStreamed && firstMs) || undefined,
      latencyMs: (isTimed && latency) || undefined,
      failedAfterMs: isTimed ? undefined : latency,
      concurrency: concurrency?.[row] || undefined,
      group: groups?.[row],
    };
  });
  if (!requests.some(isMeasured)) {
    throw new InputError(`${file}, line ${table.lines[0]} on: the requests that succeeded have ${lack}`);
  }
  if (timesMs) requests.sort(byArrival);
  numberJobs(requests);
  const columns = Object.fromEntries(table.layout.columns.toReversed().map(({ role, name }) => [role, name]));
  return { format: table.layout.format.name, columns, requests, jobsFrom: read.jobsFrom, notes: read.notes };
}

export function isMeasured({ firstTextMs, latencyMs }: LoggedRequest): boolean {
  return firstTextMs !== undefined || latencyMs !== undefined;
}

function numberJobs(requests: LoggedRequest[]): void {
  const numbers = new Int32Array(requests.length).fill(-1);
  let next = 0;
  for (const request of requests) {
    if (numbers[request.job] === -1) numbers[request.job] = next++;
    request.job = numbers[request.job] as number;
  }
}

/** Ties are broken by content, so that the file's order does not matter, and by a hash, so that they show no trend. */
function byArrival(a: LoggedRequest, b: LoggedRequest): number {
  const hash = ({ status, firstTextMs = 0, latencyMs = 0 }: LoggedRequest): number =>
    Math.imul(Math.imul(Math.round(latencyMs), 0x85ebca6b) ^ (Math.round(firstTextMs) + status), 0x9e3779b1);
  return (a.timeMs as number) - (b.timeMs as number) || a.attempt - b.attempt || hash(a) - hash(b);
}

/** From the column of durations if its unit is known, or else from the column of moments. */
function spanOf(
  read: Requests,
  options: LogOptions,
  role: keyof typeof PLAUSIBLE_MS,
  momentRole?: Role,
): Span | undefined {
  const { table, starts, style, statuses } = read;
  const filled = (column: Column | undefined): Column | undefined =>
    column?.cells.some(Boolean) ? column : undefined;
  const [durations, ends] = [filled(table.column(role)), filled(momentRole && table.column(momentRole))];
  const { format } = table.layout;
  const formatUnit = options.named?.[role] ? undefined : format.durationUnit;
  const unit = durations && (options.durationUnit ?? formatUnit ?? unitIn(durations.name));

  if (ends && starts && (!unit || (momentRole && options.named?.[momentRole]))) {
    const moments = momentsOf(ends, style, options, format);
    const at = (row: number): number | undefined => {
      if (ends.cells[row] === '') return undefined;
      const ms = Number(moments.at(row) - (starts[row] as bigint)) / 1e6;
      if (ms < 0)
        throw ends.errorAt(
          row,
          "is before the request's start. Mend or remove the row, or check that both have one time zone.",
        );
      return ms;
    };
    return { column: ends, at };
  }
  if (!durations) return undefined;

  const remedy = `Set ${durations.setting('durationUnit')} to s, ms, us or ns.`;
  const firstRow = durations.cells.findIndex(Boolean);
  if (!unit) throw durations.errorAt(firstRow, `is a duration of an unknown unit. ${remedy}`);
  const numberAt = numberReader(durations, style);
  const values = durations.cells.map((cell, row) => (cell ? numberAt(row) * UNIT_MS[unit] : undefined));
  // A name is not enough: the values must bear its unit out.
  const measured = values.filter((ms, row) => ms && statuses[row] === SUCCEEDED) as number[];
  const [least, most] = PLAUSIBLE_MS[role];
  const usual = measured.length > 0 ? median(measured) : least;
  if (!options.durationUnit && (usual < least || usual > most)) {
    throw durations.errorAt(
      firstRow,
      `may not be in ${unit}, which would make the column's median ${formatValue(usual, 'ms')}. ${remedy}`,
    );
  }
  return { column: durations, at: (row) => values[row] };
}

/** The unit that a name such as `latency_ms` or `Latency (s)` states. */
function unitIn(name: string): TimeUnit | undefined {
  const match = STATED_UNIT.exec(name);
  return match ? ((match.groups?.unit?.toLowerCase() ?? 's') as TimeUnit) : undefined;
}
