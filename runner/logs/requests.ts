// What a trace and a log have in common: each row's start, ending, tokens and job, in the file's order.

import type { TraceNotes, TraceOptions } from '../../engine/scenario/trace.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Wanted } from './columns.ts';
import { readCounts, type TokenCounts } from './counts.ts';
import { readCsv } from './csv.ts';
import { foldJobs, type Jobs } from './jobs.ts';
import { readJson } from './json.ts';
import { isJson } from './json-records.ts';
import type { NumberStyle } from './numbers.ts';
import { orderAttempts, spreadOverPeriod } from './stamps.ts';
import { readStatuses } from './statuses.ts';
import type { Table } from './table.ts';
import { readText } from './text.ts';
import { readMoments, sinceEarliest } from './times.ts';
import { checkLastRow } from './totals.ts';

export interface Requests extends Omit<TokenCounts, 'filled' | 'statedInput'>, Jobs {
  notes: TraceNotes;
  table: Table;
  style: NumberStyle;
  /** As the file has them, in nanoseconds. */
  starts?: bigint[];
  /** Since the earliest row. */
  timesMs?: Float64Array;
  statuses: Uint16Array;
}

export async function readRequests(file: string, wanted: Wanted, options: TraceOptions): Promise<Requests> {
  const text = await readText(file);
  const table = await (isJson(text) ? readJson : readCsv)(file, text, wanted);
  if (table.lines.length === 0) {
    throw new InputError(
      `${file}: the file has ${table.skipped > 0 ? 'no call to a chat model' : 'a header but no rows'}.`,
    );
  }
  const style = { decimalMark: options.decimalMark, pointIsDecimal: table.pointIsDecimal };
  checkLastRow(table, style);

  const time = table.column('time');
  const moments = time && readMoments(table, time, style, options);
  const starts = moments && table.lines.map((_, row) => moments.at(row));
  const statuses = readStatuses(table);
  const { filled, statedInput, ...counts } = readCounts(table, style, statuses);

  const stampsMs = starts && sinceEarliest(starts);
  const stampMs = moments?.periodMs();
  const [latencies] = table.filled('latency');
  const latencyDigits = (row: number): number =>
    Number(latencies?.cells[row]?.replace(/\D/g, '').replace(/0+$/, '')) | 0;
  const content = [statuses, counts.inputTokens, counts.outputTokens];
  const spread =
    stampsMs && stampMs ? spreadOverPeriod(stampsMs, stampMs, content, latencyDigits) : undefined;
  const timesMs = spread ?? stampsMs;
  const jobs = foldJobs(
    table,
    { stampsMs, timesMs, statuses, statedInput },
    options.refused,
    !!wanted.named.job,
  );
  if (spread) orderAttempts(spread, jobs);

  const retries = jobs.attempts.filter((attempt) => attempt > 1).length;
  const notes = {
    ...(filled && { filled }),
    ...(moments?.assumedUnit && { assumedUnit: moments.assumedUnit }),
    ...(table.skipped > 0 && { skipped: table.skipped }),
    ...(retries > 0 && { retries }),
    ...(spread && { stampMs }),
  };
  return { table, style, starts, timesMs, statuses, ...counts, ...jobs, notes };
}
