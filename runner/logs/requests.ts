// What a trace and a log have in common: each row's start, ending and tokens, in the file's order.

import type { TraceNotes, TraceOptions } from '../../engine/scenario/trace.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Wanted } from './columns.ts';
import { readCounts, type TokenCounts } from './counts.ts';
import { readCsv } from './csv.ts';
import { foldJobs, type Jobs } from './jobs.ts';
import { readJson } from './json.ts';
import { isJson } from './json-records.ts';
import type { NumberStyle } from './numbers.ts';
import { readStatuses } from './statuses.ts';
import type { Table } from './table.ts';
import { readText } from './text.ts';
import { momentsOf, sinceEarliest } from './times.ts';

export interface Requests extends Pick<TokenCounts, 'inputTokens' | 'outputTokens'>, Jobs {
  notes: TraceNotes;
  table: Table;
  style: NumberStyle;
  /** In nanoseconds. */
  starts?: bigint[];
  /** Since the earliest row. */
  timesMs?: Float64Array;
  statuses: Uint16Array;
}

export async function readRequests(file: string, wanted: Wanted, options: TraceOptions): Promise<Requests> {
  const text = await readText(file);
  const table = (isJson(text) ? readJson : readCsv)(file, text, wanted);
  const { format } = table.layout;
  if (table.lines.length === 0) {
    throw new InputError(
      `${file}: the file has ${table.skipped > 0 ? 'no call to a model' : 'a header but no rows'}.`,
    );
  }

  const style = { decimalMark: options.decimalMark, pointIsDecimal: table.pointIsDecimal };
  const time = table.column('time');
  const moments = time && momentsOf(time, style, options, format);
  const starts = moments && table.lines.map((_, row) => moments.at(row));
  const statuses = readStatuses(table);
  const { filled, statedInput, ...counts } = readCounts(table, style, statuses);
  const timesMs = starts && sinceEarliest(starts);
  const jobs = foldJobs(table, { timesMs, statuses, statedInput }, options.refused);
  const retries = jobs.attempts.filter((attempt) => attempt > 1).length;
  const notes = {
    ...(retries > 0 && { retries }),
    ...(filled && { filled }),
    ...(moments?.assumedUnit && { assumedUnit: moments.assumedUnit }),
    ...(table.skipped > 0 && { skipped: table.skipped }),
  };
  return { table, style, starts, timesMs, statuses, ...counts, ...jobs, notes };
}
