// One reader for every dialect's errors, since gateways pass one provider's errors on in another's format.

import type { Cause } from '../outcome.ts';
import { parseRetryAfter, parseSpan } from '../retry-after.ts';
import { causeOfStatus } from '../triage.ts';

interface ParsedError {
  /** The status that the error names or stands for, for when it comes after a 200. */
  status: number;
  message: string;
  quota: boolean;
  /** A wait that the body names. */
  retryAfterMs?: number;
}

/** By an error's code and type. The first that matches wins, so the vague `invalid` comes last. */
const STATUSES: [RegExp, number][] = [
  [/rate_limit|insufficient_quota|resource_exhausted|too_many_requests|slow_down/, 429],
  [/overloaded_error/, 529],
  [/unavailable|overloaded/, 503],
  [/timeout|deadline_exceeded/, 504],
  [/authentication|unauthenticated|invalid_api_key/, 401],
  [/billing_error/, 402],
  [/permission|forbidden/, 403],
  [/image|prompt|policy|content_filter|context_length|data_residency/, 400],
  [/not_found/, 404],
  [/conflict/, 409],
  [/request_too_large/, 413],
  [/invalid|bad_request/, 400],
];
const NO_CREDIT_CODE = /insufficient_quota|credit_balance|(spend|usage|hard)_limit|billing_error|perday/;
/** Anthropic answers 400, with no code, to an empty balance and to a limit that the customer has set. */
const NO_CREDIT_MESSAGE = /credit balance is too low|reached your specified (workspace )?API usage limits/i;
const WAIT_IN_MESSAGE =
  /(?:try again|retry) (?:in|after) ((?:[\d.]{1,20}(?:ms|[hms])){1,3}\b|[\d.]{1,20} s)/i;

const SHOULD_RETRY = new Map<unknown, boolean>([
  ['true', true],
  ['false', false],
]);

function readError(error: unknown): ParsedError {
  const { message, type, code, status, details } =
    typeof error === 'string' ? Object({ message: error }) : Object(error);
  const text = typeof message === 'string' ? message : '';
  // Anthropic's details are one object, and Google's a list.
  const listed = [details].flat().map(Object);
  const quotas = listed.flatMap(({ violations }) => violations).map((each) => Object(each).quotaId);
  const codes = [code, type, status, ...listed.map(({ error_code }) => error_code), ...quotas]
    .filter((each) => typeof each === 'string' || typeof each === 'number')
    .map(String);
  const words = codes.join(' ').toLowerCase();
  const named = codes.find((each) => /^[45]\d\d$/.test(each));
  const delay = listed.find(({ retryDelay }) => typeof retryDelay === 'string')?.retryDelay;
  return {
    status: Number(named ?? STATUSES.find(([pattern]) => pattern.test(words))?.[1] ?? 500),
    message: text,
    quota: NO_CREDIT_CODE.test(words) || NO_CREDIT_MESSAGE.test(text),
    retryAfterMs: parseSpan(delay ?? WAIT_IN_MESSAGE.exec(text)?.[1]?.replace(' ', '')),
  };
}

/** The cause for an error that comes after a 200: what stands under a body's or an event's `error` key. */
export function causeOfError(error: unknown): Cause {
  const { status, message, quota, retryAfterMs } = readError(error);
  return causeOfStatus(status, message, quota, retryAfterMs);
}

/** The cause for an error status. `body` is its parsed JSON, if it has any. */
export function causeOfRefusal(
  status: number,
  header: (name: string) => string | null | undefined,
  body: unknown,
  date: number,
): Cause {
  // Google wraps the body in a list, and some compatible servers leave out the `error` key.
  const [first] = [body].flat();
  const { message, quota, retryAfterMs } = readError(Object(first).error || first);
  return causeOfStatus(
    status,
    message || `HTTP ${status}`,
    quota,
    parseRetryAfter(header('retry-after'), header('retry-after-ms'), date) ?? retryAfterMs,
    SHOULD_RETRY.get(header('x-should-retry')),
  );
}
