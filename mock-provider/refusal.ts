import statuses from 'statuses';
import type { Counted } from '../lib/limits/rate-limits.ts';
import type { FaultEffect } from './faults/fault.ts';
import type { ProviderSettings } from './settings.ts';

/** What a 429 is short of. */
export type Shortage = 'concurrency' | Counted | 'quota';

/** Why the provider refused a request. */
export type RefusalReason = Shortage | 'fault' | 'memory' | 'queue-full' | 'queue-timeout';

export interface NoRoom {
  shortage: Shortage;
  /** Until there is room; infinite if there never will be. */
  waitMs: number;
  tooLarge: boolean;
}

export interface Refusal extends RetryHeaders {
  status: number;
  shortage?: Shortage;
  message: string;
  /** What the retry headers ask for, before any rounding. */
  waitMs?: number;
  /** The request is larger than a whole limit, so waiting cannot help. */
  tooLarge?: true;
  /** Each dialect has its own status for an overload. */
  overloaded?: true;
  shouldRetry?: boolean;
  /** Takes the place of the dialect's usual code. */
  code?: string;
  /** Takes the place of the dialect's whole error. */
  body?: object;
}

interface RetryHeaders {
  retryAfter?: string;
  retryAfterMs?: string;
  /** Goes in the body. */
  retryDelay?: string;
}

const SHORTAGE_MESSAGES: Record<Shortage, string> = {
  concurrency: 'Too many requests at once.',
  requests: 'Too many requests a minute.',
  tokens: 'Too many tokens a minute.',
  inputTokens: 'Too many input tokens a minute.',
  outputTokens: 'Too many output tokens a minute.',
  quota: 'The quota is used up.',
};
/** Real providers open with these words, and clients have nothing else to go by. */
const TOO_LARGE = 'Request too large: it needs more tokens than the limit allows in a whole minute.';
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

export function faultRefusal(
  { status, quota, message, code, body, retryAfterMs, shouldRetry }: FaultEffect & { do: 'refuse' },
  settings: ProviderSettings,
  date: number,
): Refusal {
  const refusal: Refusal = quota
    ? { status, shortage: 'quota', message: SHORTAGE_MESSAGES.quota, shouldRetry }
    : { status, message: message ?? statuses.message[status] ?? 'Overloaded', shouldRetry };
  if (typeof quota === 'string') refusal.code = quota;
  if (code) refusal.code = code;
  if (body) refusal.body = body;
  const { retryAfter } = settings;
  const usual = status === 429 && !quota && typeof retryAfter === 'number' ? retryAfter : undefined;
  return withWait(refusal, retryAfterMs ?? usual, settings, date);
}

export function limitRefusal(
  { shortage, waitMs, tooLarge }: NoRoom,
  settings: ProviderSettings,
  date: number,
): Refusal {
  if (tooLarge) return { status: 429, shortage, message: TOO_LARGE, tooLarge };
  const { retryAfter } = settings;
  const refusal = { status: 429, shortage, message: SHORTAGE_MESSAGES[shortage] };
  if (retryAfter === 'none') return refusal;
  return withWait(refusal, retryAfter === 'exact' ? waitMs : retryAfter, settings, date);
}

/** As a server answers a prompt that is longer than its context, since waiting cannot help. */
export function memoryRefusal(needed: number, memory: number): Refusal {
  return {
    status: 400,
    message: `Request too large: its input and output take ${needed} tokens, and the server's memory holds ${memory}.`,
  };
}

/** What the `error` ending of a generation says. */
export function errorRefusal(status: number | undefined): Refusal {
  return status === undefined
    ? { status: 503, message: 'Overloaded.', overloaded: true }
    : { status, message: statuses.message[status] ?? 'Overloaded' };
}

function withWait(
  refusal: Refusal,
  ms: number | undefined,
  { retryAfterFormat }: ProviderSettings,
  date: number,
): Refusal {
  if (ms === undefined || !Number.isFinite(ms)) return refusal;
  if (retryAfterFormat !== 'junk') refusal.waitMs = ms;
  return Object.assign(refusal, retryHeaders(ms, retryAfterFormat, date));
}

/** Every format rounds up, so a client that obeys is never early. */
function retryHeaders(ms: number, format: ProviderSettings['retryAfterFormat'], date: number): RetryHeaders {
  const seconds = String(Math.ceil(ms / 1000));
  const milliseconds = String(Math.ceil(ms));
  if (format === 'auto')
    return { retryAfter: seconds, retryAfterMs: ms % 1000 === 0 ? undefined : milliseconds };
  if (format === 'seconds') return { retryAfter: seconds };
  if (format === 'ms') return { retryAfterMs: milliseconds };
  if (format === 'both') return { retryAfter: seconds, retryAfterMs: milliseconds };
  if (format === 'body') return { retryDelay: `${seconds}s` };
  if (format === 'junk') return { retryAfter: 'soon' };

  const until = new Date(Math.ceil((date + ms) / 1000) * 1000);
  if (format === 'date') return { retryAfter: until.toUTCString() };
  const weekday = WEEKDAYS[until.getUTCDay()] as string;
  const [, day, month, year = '', time] = until.toUTCString().split(' ');
  return {
    retryAfter:
      format === 'rfc850'
        ? `${weekday}, ${day}-${month}-${year.slice(2)} ${time} GMT`
        : `${weekday.slice(0, 3)} ${month} ${String(until.getUTCDate()).padStart(2)} ${time} ${year}`,
  };
}
