// A log is a trace that also says how long each request took, and how it ended.

import { formatValue } from '../../engine/results/format.ts';
import type { TraceNotes } from '../../engine/scenario/trace.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Wanted } from './columns.ts';
import { type Requests, readRequests } from './requests.ts';
import { ROLES, type Role } from './roles.ts';
import { type LogOptions, readSpans, type Span } from './spans.ts';
import { SUCCEEDED, UNREADABLE } from './status-codes.ts';
import { isTimeOfDay } from './times.ts';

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
  /** Each role's first column, as a scenario would name it. */
  columns: Wanted['named'];
  /** All that each role's values were taken from, for the user to check. */
  sources: Partial<Record<Role, string>>;
  /** In order of arrival, or in the file's order if it has no timestamps. */
  requests: LoggedRequest[];
  /** What told the jobs apart. Where nothing did, each request counts as a job. */
  jobsFrom?: Requests['jobsFrom'];
  notes: TraceNotes;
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

  const { first, whole } = readSpans(read, options);
  const users = table
    .column('concurrency')
    ?.cells.map((cell) => (/^\d+(?:[.,]0+)?$/.test(cell) ? Number.parseInt(cell, 10) : 0));
  const groups = table.column('group')?.cells;
  const requests = Array.from(statuses, (status, row): LoggedRequest => {
    // A failed row's times are read too, so that an end before its start is never passed over.
    const [firstMs, latency] = [first?.at(row), whole?.at(row)];
    const isTimed = status === SUCCEEDED;
    // Clocks that round to a millisecond can put the two in either order.
    if (isTimed && first && firstMs && latency && firstMs > latency + 1) {
      throw first.column.errorAt(
        row,
        `puts the first token after the end, which is at ${formatValue(latency, 'ms')}. Mend the row, or give its unit with ${setting('durationUnit')}.`,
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
      cachedTokens: read.cachedTokens?.[row],
      reasoningTokens: read.reasoningTokens?.[row],
      firstTextMs: (isTimed && isStreamed && firstMs) || undefined,
      latencyMs: (isTimed && latency) || undefined,
      failedAfterMs: isTimed ? undefined : latency,
      concurrency: users?.[row] || undefined,
      group: groups?.[row],
    };
  });
  if (!requests.some(isMeasured)) {
    throw new InputError(`${file}, line ${table.lines[0]} on: the requests that succeeded have ${lack}`);
  }
  if (timesMs) requests.sort(byArrival);
  numberJobs(requests);
  const columns = Object.fromEntries(table.layout.columns.toReversed().map(({ role, name }) => [role, name]));
  return {
    format: table.layout.format.name,
    columns,
    sources: sources(read, [first, whole]),
    requests,
    jobsFrom: read.jobsFrom,
    notes: read.notes,
  };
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

function sources({ table, jobsFrom, jobColumn }: Requests, spans: (Span | undefined)[]): Log['sources'] {
  const names = (role: Role): string[] => [...new Set(table.filled(role).map(({ name }) => name))];
  const first = (role: Role): string[] => names(role).slice(0, 1);
  const taken: [Role, string | undefined][] = [
    [
      'time',
      [
        ...new Set([...first('date').filter(() => table.filled('time').some(isTimeOfDay)), ...first('time')]),
      ].join(' and '),
    ],
    ['inputTokens', [...first('inputTokens'), ...names('moreInput')].join(' + ')],
    ['outputTokens', [...first('outputTokens'), ...names('moreOutput')].join(' + ')],
    ...(['cachedTokens', 'reasoningTokens', 'status', 'error', 'cancelled', 'concurrency'] as const).map(
      (role): [Role, string] => [role, names(role).join(' and ')],
    ),
    [jobsFrom === 'id' ? 'job' : 'attempt', jobColumn],
    ...spans
      .filter((span) => span !== undefined)
      .map(({ role, column, inferredUnit }): [Role, string] => [
        role,
        inferredUnit ? `${column.name} (in ${inferredUnit}, by its size)` : column.name,
      ]),
  ];
  return Object.fromEntries(taken.filter(([, source]) => source));
}
