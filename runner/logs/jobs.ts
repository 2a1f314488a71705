// Which rows are attempts of one job. Ids are compared here, and go no further.

import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { RATE_LIMITED, SUCCEEDED, UNREADABLE } from './status-codes.ts';
import type { Column, Table } from './table.ts';

export interface Jobs {
  /** For each row, the row of its job's first attempt. */
  firstRows: Uint32Array;
  /** For each row, its place among its job's rows, from 1. */
  attempts: Uint32Array;
  jobsFrom?: 'id' | 'attempt' | 'refused';
}

interface Rows {
  timesMs?: Float64Array;
  statuses: Uint16Array;
  /** 0 where the row does not say. */
  statedInput?: Uint32Array;
}

/** What a retry has in common with the attempt before it. */
interface Evidence {
  ids?: string[];
  numbers?: Uint32Array;
  mayBeRetried(row: number): boolean;
  maxGapMs: number;
}

/** No common SDK waits longer, so with no id a failure that is older than this was given up. */
const MAX_WAIT_MS = 120_000;
/** An attempt that timed out also took the SDKs' default timeout. */
const MAX_GAP_MS = 600_000 + MAX_WAIT_MS;
/** Hedges and duplicated rows repeat a few ids after their success. A session's id does so all the time. */
const MAX_REUSE = 0.05;

export function foldJobs(table: Table, rows: Rows, refused: TraceOptions['refused']): Jobs {
  const { timesMs, statuses } = rows;
  const hasFailed = (row: number): boolean => statuses[row] !== SUCCEEDED && statuses[row] !== UNREADABLE;
  const numbers = attemptNumbers(table.column('attempt'));
  const columns = table.columns('job');
  const order = Array.from(statuses.keys());
  if (!numbers && !order.some(hasFailed)) return link([], rows, undefined);
  const at = (values: ArrayLike<number> | undefined, row: number): number => values?.[row] ?? 0;
  order.sort(
    (a, b) =>
      at(timesMs, a) - at(timesMs, b) ||
      at(numbers, a) - at(numbers, b) ||
      Number(hasFailed(b)) - Number(hasFailed(a)),
  );

  // An id that is never seen again after a failure names an attempt, and says nothing of jobs.
  const repeating = columns
    .map(({ cells }) => ({ ids: cells, ...repeats(cells, order, hasFailed) }))
    .filter(({ retried }) => retried > 0);
  const ofJobs = repeating.find(({ reused }) => reused <= MAX_REUSE)?.ids;
  // A session's id cannot tell a retry from the next call, but a retry does keep to its session.
  const ids = ofJobs ?? repeating[0]?.ids;
  const fold = (
    jobsFrom: Jobs['jobsFrom'],
    mayBeRetried: Evidence['mayBeRetried'],
    maxGapMs: number,
  ): Jobs => ({
    ...link(order, rows, { ids, numbers, mayBeRetried, maxGapMs }),
    jobsFrom,
  });
  // With no status at all, the numbers alone tell that an attempt failed.
  const mayHaveFailed = order.some(hasFailed) ? hasFailed : () => true;
  if (ofJobs) return fold('id', hasFailed, Number.POSITIVE_INFINITY);
  if (numbers) return fold('attempt', mayHaveFailed, MAX_GAP_MS);
  if (!refused) return link([], rows, undefined);
  return fold('refused', (row) => refused === 'retried' && statuses[row] === RATE_LIMITED, MAX_WAIT_MS);
}

/** A column with other values, such as `retry: true`, numbers no attempts. Nor does one that never changes. */
function attemptNumbers(column: Column | undefined): Uint32Array | undefined {
  if (!column?.cells.every((cell) => /^\d{0,6}(?:[.,]0+)?$/.test(cell))) return undefined;
  const stated = column.cells.filter(Boolean).map((cell) => Number.parseInt(cell, 10));
  // Logs count from 0 or from 1, and some leave the first attempt's cell empty.
  const least = stated.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  const first = least === 0 || /retr/i.test(column.name) ? 0 : 1;
  const numbers = Uint32Array.from(column.cells, (cell) => (cell ? Number.parseInt(cell, 10) : first));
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
    if (!id || id === '-') continue;
    const before = lastFailed.get(id);
    if (before) retried++;
    else if (before === false) reused++;
    if (!hasFailed(row)) successes++;
    lastFailed.set(id, hasFailed(row));
  }
  return { retried, reused: reused / Math.max(1, successes) };
}

/** Each row continues the failure that has waited longest among those that it could be a retry of. */
function link(
  order: number[],
  { timesMs, statuses, statedInput }: Rows,
  evidence: Evidence | undefined,
): Jobs {
  const firstRows = Uint32Array.from(statuses.keys());
  const attempts = new Uint32Array(statuses.length).fill(1);
  if (!evidence) return { firstRows, attempts };
  const { ids, numbers, mayBeRetried, maxGapMs } = evidence;
  const hasOwnId = maxGapMs === Number.POSITIVE_INFINITY;
  const waiting = new Map<string, { rows: number[]; next: number }>();
  const continued = new Uint8Array(statuses.length);

  const wait = (key: string, row: number): void => {
    const queue = waiting.get(key);
    if (queue) queue.rows.push(row);
    else waiting.set(key, { rows: [row], next: 0 });
  };
  const take = (key: string, row: number): number | undefined => {
    const queue = waiting.get(key);
    while (queue && queue.next < queue.rows.length) {
      const earlier = queue.rows[queue.next++] as number;
      const gapMs = (timesMs?.[row] ?? 0) - (timesMs?.[earlier] ?? 0);
      if (!continued[earlier] && gapMs <= maxGapMs) return earlier;
    }
    return undefined;
  };

  for (const row of order) {
    const id = ids?.[row] ?? '';
    if (hasOwnId && (id === '' || id === '-')) continue;
    // A job's own id is enough. Otherwise a retry has the next number and the same prompt, where these are known.
    const number = hasOwnId ? undefined : numbers?.[row];
    const input = hasOwnId ? 0 : (statedInput?.[row] ?? 0);
    const before = `${id} ${number === undefined ? '' : number - 1}`;
    const earlier = input
      ? (take(`${before} ${input}`, row) ?? take(`${before} 0`, row))
      : take(`${before} any`, row);
    if (earlier !== undefined) {
      continued[earlier] = 1;
      firstRows[row] = firstRows[earlier] as number;
      attempts[row] = (attempts[earlier] as number) + 1;
    }
    if (!mayBeRetried(row)) continue;
    wait(`${id} ${number ?? ''} ${input}`, row);
    wait(`${id} ${number ?? ''} any`, row);
  }
  return { firstRows, attempts };
}
