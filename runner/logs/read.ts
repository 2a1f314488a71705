import { createHash } from 'node:crypto';
import type { Trace, TraceOptions } from '../../engine/scenario/trace.ts';
import type { Wanted } from './columns.ts';
import { type Requests, readRequests } from './requests.ts';
import { type Role, TRACE_ROLES } from './roles.ts';
import { RATE_LIMITED } from './status-codes.ts';

type Arrivals = Pick<Trace, 'timesMs' | 'inputTokens' | 'outputTokens' | 'reasoningTokens'>;

/** Reads every row of a CSV or JSON trace, or throws an InputError that says where it could not. */
export async function readTrace(file: string, options: TraceOptions): Promise<Trace> {
  const wanted: Wanted = {
    roles: options.columns ? rolesWith(options.columns) : TRACE_ROLES,
    oneOf: ['time'],
    named: options.columns ?? {},
    lack: 'no arrival times under a known name. Name the columns in workload.trace.columns: time, and optionally inputTokens and outputTokens.',
    setting: (key) => `workload.trace.${key}`,
  };
  const requests = await readRequests(file, wanted, options);
  const arrivals = inArrivalOrder(jobArrivals(requests));
  const refusals = requests.jobsFrom
    ? 0
    : requests.statuses.filter((status) => status === RATE_LIMITED).length;
  return { ...arrivals, sha256: fingerprint(arrivals), ...requests.notes, ...(refusals > 0 && { refusals }) };
}

/** A scenario that names some columns does without the token counts that it does not name. */
function rolesWith(named: NonNullable<TraceOptions['columns']>): Role[] {
  return TRACE_ROLES.filter((role) => role in named || (role !== 'inputTokens' && role !== 'outputTokens'));
}

/** A job arrives with its first attempt, and has the tokens of its last, which is the one that may have been served. */
function jobArrivals(requests: Requests): Arrivals {
  const { timesMs, inputTokens, outputTokens, reasoningTokens, firstRows, attempts } = requests;
  const lastRows = Uint32Array.from(firstRows.keys());
  for (const [row, first] of firstRows.entries()) {
    if ((attempts[row] as number) > (attempts[lastRows[first] as number] as number)) lastRows[first] = row;
  }
  const isArrival = (_: number, row: number): boolean => attempts[row] === 1;
  const ofLast = (counts?: Uint32Array): Uint32Array | undefined =>
    counts && lastRows.filter(isArrival).map((row) => counts[row] as number);
  return {
    timesMs: (timesMs as Float64Array).filter(isArrival),
    inputTokens: ofLast(inputTokens),
    outputTokens: ofLast(outputTokens),
    reasoningTokens: reasoningTokens?.some(Boolean) ? ofLast(reasoningTokens) : undefined,
  };
}

/**
 * Requests at one instant are ordered by their content, since tools that sort a file disagree on ties.
 * A hash of it comes first, or the short requests of every burst would always be ahead of the long ones.
 */
function inArrivalOrder({ timesMs, inputTokens, outputTokens, reasoningTokens }: Arrivals): Arrivals {
  const at = (values: Float64Array | Uint32Array | undefined, row: number): number => values?.[row] ?? 0;
  const hash = (row: number): number =>
    Math.imul(at(inputTokens, row) + 31 * at(outputTokens, row), 0x9e3779b1);
  const order = Array.from(timesMs.keys()).sort(
    (a, b) => at(timesMs, a) - at(timesMs, b) || hash(a) - hash(b) || at(inputTokens, a) - at(inputTokens, b),
  );
  return {
    timesMs: Float64Array.from(order, (row) => at(timesMs, row)),
    ...(inputTokens && { inputTokens: Uint32Array.from(order, (row) => at(inputTokens, row)) }),
    ...(outputTokens && { outputTokens: Uint32Array.from(order, (row) => at(outputTokens, row)) }),
    ...(reasoningTokens && { reasoningTokens: Uint32Array.from(order, (row) => at(reasoningTokens, row)) }),
  };
}

function fingerprint(requests: Arrivals): string {
  const hash = createHash('sha256');
  for (const [name, values] of Object.entries(requests)) hash.update(name).update(values);
  return hash.digest('hex');
}
