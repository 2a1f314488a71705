// requests.csv, in the plain format that `fit` reads. It holds sizes and times, and no text of either side.

import { appendFileSync, writeFileSync } from 'node:fs';
import { csvText } from '../../engine/results/csv.ts';
import { roundMs } from '../../engine/run/tally.ts';
import { type Cause, causeOf, nameCause, type Outcome } from '../../lib/client/outcome.ts';
import { CANCELLED, SUCCEEDED } from '../../runner/logs/status-codes.ts';
import { reportedUsage } from './sender.ts';

export const REQUESTS_FILE = 'requests.csv';

export interface SentRequest {
  date: number;
  arm: string;
  /** The same for every attempt of a call. */
  job: string;
  attempt: number;
  /** How many users a ramp had at this step. */
  concurrency: number | undefined;
  /** What was meant to be sent and asked for, which stands in where the endpoint reports no usage. */
  inputTokens: number;
  outputTokens: number;
  firstTextMs: number | undefined;
  latencyMs: number;
  outcome: Outcome;
}

const HEADER =
  'timestamp arm job_id attempt concurrency status error input_tokens cached_tokens output_tokens ttft_ms latency_ms';

/** Gives the way to add a row. Each is written at once, so that nothing that was paid for can be lost. */
export function startRequestLog(file: string): (request: SentRequest) => void {
  writeFileSync(file, csvText([HEADER.split(' ')]), { flag: 'wx' });
  return (request) => appendFileSync(file, csvText([cells(request)]));
}

function cells(request: SentRequest): unknown[] {
  const { outcome } = request;
  const cause = causeOf(outcome);
  const usage = reportedUsage(outcome);
  return [
    new Date(request.date).toISOString(),
    request.arm,
    request.job,
    request.attempt,
    request.concurrency,
    ...(cause ? failureCells(cause) : [SUCCEEDED, undefined]),
    usage?.inputTokens ?? request.inputTokens,
    usage?.cachedTokens,
    usage?.outputTokens ?? (outcome.kind === 'complete' ? undefined : request.outputTokens),
    roundMs(request.firstTextMs),
    roundMs(request.latencyMs),
  ];
}

function failureCells(cause: Cause): [status: number | undefined, error: string | undefined] {
  if ('status' in cause)
    return cause.status >= 400 ? [cause.status, undefined] : [undefined, 'failed: no answer'];
  if (cause.type === 'timeout' || cause.type === 'cancelled')
    return [CANCELLED, `cancelled by ${nameCause(cause)}`];
  const isUnreached = cause.type === 'network' && !cause.sent;
  return [undefined, isUnreached ? 'connection error' : `failed: ${nameCause(cause)}`];
}
