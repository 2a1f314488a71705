// Which rows are attempts of one job. Ids are compared here, and go no further.

import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { RATE_LIMITED } from './status-codes.ts';
import { isFailure } from './statuses.ts';
import type { Column, Table } from './table.ts';

export interface Jobs {
  /** For each row, the row of its job's first attempt. */
  firstRows: Uint32Array;
  /** For each row, its place among its job's rows, from 1. */
  attempts: Uint32Array;
  jobsFrom?: 'id' | 'attempt' | 'refused';
  /** The column that told it. */
  jobColumn?: string;
}

interface Rows {
  /** As the file has them, and after rows that share a coarse stamp were spread. */
  stampsMs?: Float64Array;
  timesMs?: Float64Array;
  statuses: Uint16Array;
  /** 0 where the row does not say. */
  statedInput?: Uint32Array;
}

/** What a retry has in common with the attempt before it. */
interface Likeness {
  ids?: string[];
  numbers?: Uint32Array;
  inputs?: Uint32Array;
  mayBeRetried(row: number): boolean;
  maxGapMs: number;
}

/** Python's OpenAI SDK obeys no longer wait, so with no id an older refusal is taken to have been given up. */
const MAX_WAIT_MS = 120_000;
/** An attempt that timed out also took the SDKs' default timeout. */
const MAX_GAP_MS = 600_000 + MAX_WAIT_MS;
/** Hedges and duplicated rows repeat a few ids after their success. A session's id does so all the time. */
const MAX_REUSE = 0.05;

const at = (values: ArrayLike<number> | undefined, row: number): number => values?.[row] ?? 0;

export function foldJobs(
  table: Table,
  rows: Rows,
  refused: TraceOptions['refused'],
  isJobNamed: boolean,
): Jobs {
  const { stampsMs, timesMs, statuses, statedInput: inputs } = rows;
  const hasFailed = (row: number): boolean => isFailure(statuses[row] as number);
  const hasEndings = [...table.filled('status'), ...table.filled('error')].length > 0;
  const counter = table.column('attempt');
  const numbers = counter && attemptNumbers(counter);
  const idColumns = table.filled('job');
  const mayFold = hasEndings
    ? statuses.some(isFailure) && (numbers || refused || idColumns[0])
    : numbers || isJobNamed;
  if (!mayFold) return unfolded(statuses.length);

  // Within one stamp, a job's attempts go by their number, and its success is the last.
  const order = Array.from(statuses.keys()).sort(
    (a, b) =>
      at(stampsMs, a) - at(stampsMs, b) ||
      at(numbers, a) - at(numbers, b) ||
      Number(hasFailed(b)) - Number(hasFailed(a)) ||
      at(timesMs, a) - at(timesMs, b),
  );
  const mayHaveFailed = hasEndings ? hasFailed : () => true;
  // An id that is never seen again after a failure names an attempt, and says nothing of jobs.
  const repeating = idColumns
    .map((column) => ({ ...column, ...repeats(column.cells, order, mayHaveFailed) }))
    .filter(({ retried }) => retried > 0);
  const ofJobs = repeating.find(({ reused }) => reused <= MAX_REUSE && (hasEndings || !numbers));
  if (ofJobs) {
    const { cells: ids, name } = ofJobs;
    const mayBeRetried = (row: number): boolean => isId(ids[row]) && mayHaveFailed(row);
    const jobs = link(order, timesMs, { ids, mayBeRetried, maxGapMs: Number.POSITIVE_INFINITY });
    return { ...jobs, jobsFrom: 'id', jobColumn: name };
  }

  // A session's id cannot tell a retry from the next call, but a retry does keep to its session.
  const ids = repeating[0]?.cells;
  if (numbers && (hasEndings || ids || !/retr/i.test(counter.name))) {
    const mayBeRetried = (row: number): boolean => mayHaveFailed(row) && !isFinal(statuses[row] as number);
    const jobs = link(order, timesMs, { ids, numbers, inputs, mayBeRetried, maxGapMs: MAX_GAP_MS });
    // In a log with one row a job, the column counts retries that have no rows, and few find an attempt before them.
    const linked = jobs.attempts.filter((attempt) => attempt > 1).length;
    if (2 * linked >= numbers.filter(Boolean).length)
      return { ...jobs, jobsFrom: 'attempt', jobColumn: counter.name };
  }
  if (refused !== 'retried') return { ...unfolded(statuses.length), jobsFrom: refused && 'refused' };
  order.sort((a, b) => at(timesMs, a) - at(timesMs, b));
  const mayBeRetried = (row: number): boolean => statuses[row] === RATE_LIMITED;
  return {
    ...link(order, timesMs, { ids, inputs, mayBeRetried, maxGapMs: MAX_WAIT_MS }),
    jobsFrom: 'refused',
  };
}

function unfolded(rows: number): Jobs {
  return { firstRows: new Uint32Array(rows).map((_, row) => row), attempts: new Uint32Array(rows).fill(1) };
}

function isId(text: string | undefined): text is string {
  return Boolean(text) && text !== '-';
}

/** No SDK retries a request that was itself at fault. */
function isFinal(status: number): boolean {
  return status >= 400 && status < 499 && ![408, 409, RATE_LIMITED].includes(status);
}

/** From 0. A column with other values, such as `retry: true`, numbers no attempts. */
function attemptNumbers({ name, cells }: Column): Uint32Array | undefined {
  if (!cells.some(Boolean) || !cells.every((cell) => /^(?:\d{1,6}(?:[.,]0+)?)?$/.test(cell)))
    return undefined;
  // Logs count from 0 or from 1, and some leave the first attempt's cell empty.
  const isFromZero =
    cells.some((cell) => Number.parseInt(cell, 10) === 0) || (/retr/i.test(name) && cells.includes(''));
  const numbers = Uint32Array.from(cells, (cell) =>
    cell ? Number.parseInt(cell, 10) - (isFromZero ? 0 : 1) : 0,
  );
  // A gateway that never retries writes one number throughout, whatever its clients do.
  return numbers.some((number) => number !== numbers[0]) ? numbers : undefined;
}

/** How many rows repeat the id of a failure, and what share of the successes have their id repeated. */
function repeats(
  ids: string[],
  order: number[],
  hasFailed: (row: number) => boolean,
): { retried: number; reused: number } {
  const lastFailed = new Map<string, boolean>();
  let [retried, reused, successes] = [0, 0, 0];
  for (const row of order) {
    const id = ids[row];
    if (!isId(id)) continue;
    const before = lastFailed.get(id);
    if (before) retried++;
    else if (before === false) reused++;
    if (!hasFailed(row)) successes++;
    lastFailed.set(id, hasFailed(row));
  }
  return { retried, reused: reused / Math.max(1, successes) };
}

/** Each row continues the failure that has waited longest among those that it could be a retry of. */
function link(order: number[], timesMs: Rows['timesMs'], likeness: Likeness): Jobs {
  const { ids, numbers, inputs, mayBeRetried, maxGapMs } = likeness;
  const { firstRows, attempts } = unfolded(order.length);
  const waiting = new Map<string, { rows: number[]; next: number }>();
  const continued = new Uint8Array(order.length);

  const wait = (key: string, row: number): void => {
    if (!waiting.get(key)?.rows.push(row)) waiting.set(key, { rows: [row], next: 0 });
  };
  const take = (key: string, row: number): number | undefined => {
    const queue = waiting.get(key);
    while (queue && queue.next < queue.rows.length) {
      const earlier = queue.rows[queue.next++] as number;
      if (!continued[earlier] && at(timesMs, row) - at(timesMs, earlier) <= maxGapMs) return earlier;
    }
    return undefined;
  };

  for (const row of order) {
    const id = ids?.[row] ?? '';
    const key = (step: number): string => (numbers ? `${id} ${at(numbers, row) + step}` : id);
    // A retry has the same prompt, but either row may lack its count.
    const input = at(inputs, row);
    const earlier = input ? (take(`${key(0)} ${input}`, row) ?? take(`${key(0)} 0`, row)) : take(key(0), row);
    if (earlier !== undefined) {
      continued[earlier] = 1;
      firstRows[row] = at(firstRows, earlier);
      attempts[row] = at(attempts, earlier) + 1;
    }
    if (!mayBeRetried(row)) continue;
    wait(key(1), row);
    if (inputs) wait(`${key(1)} ${input}`, row);
  }
  return { firstRows, attempts };
}
