// One reader for every dialect's errors, since gateways pass one provider's errors on in another's format.
// An error's own code, type or wait says more than its status, so those are read first.

import { type ErrorRule, type ProviderError, ruleFor } from '../error-rules.ts';
import type { Cause } from '../outcome.ts';
import { parseRetryAfter, parseSpan } from '../retry-after.ts';
import { isPassingStatus } from '../triage.ts';

/** By an error's code and type. The first that matches wins, so the vague `invalid` comes last. */
const STATUSES: [RegExp, number][] = [
  [/rate_?limit|insufficient_quota|resource_exhausted|too_many_requests|slow_down|throttl/, 429],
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
/** Narrower than the patterns above, since they overrule a status: `model_unavailable` on a 400 is for good. */
const BUSY_CODE = /rate_?limit|too_many_requests|slow_down|throttl|overloaded|service_unavailable/;
const FINAL_CODE =
  /invalid_api_key|authentication_error|permission_error|content_(filter|policy)|model_not_found/;
const NO_CREDIT_CODE =
  /insufficient_(\w{1,20}_)?(quota|balance|credit|funds)|credit_balance|(spend|usage|hard)_limit|billing_error|arrearage|perday/;
/** Many providers have no code for an empty balance, or only a number of their own. */
const NO_CREDIT_MESSAGE =
  /insufficient (account |credit )?(balance|credit|funds)|balance (is )?(insufficient|too low|not enough|exhausted)|out of credits|reached your specified (workspace )?API usage limits|余额不足/i;
const NO_ROOM_CODE = /context_(length|window|size)/;
const NO_ROOM_MESSAGE =
  /maximum context length|exceeds? (the )?(available |model's |maximum )?context (window|size|length|limit)|(prompt|input) is too long|ContextWindowExceeded/i;
const WAIT_IN_MESSAGE =
  /(?:try again|retry) (?:in|after) ((?:[\d.]{1,20}(?:ms|[hms])){1,3}\b|[\d.]{1,20} s)/i;

/** The keys that a body may have although it holds neither an answer nor an error. */
const ENVELOPE_KEY =
  /^(id|object|type|role|created(_at)?|model|provider|usage|choices|content|output|status|incomplete_details|stop_\w+|service_tier|system_fingerprint|prompt_filter_results)$/;

const SHOULD_RETRY = new Map<unknown, boolean>([
  ['true', true],
  ['false', false],
]);

/** Its `status` is the one that the error names or stands for, for when it comes after a 200. */
function readError(error: unknown): ProviderError {
  const { message, msg, detail, type, code, status, details } =
    typeof error === 'string' ? Object({ message: error }) : Object(error);
  const text: string = [message, msg, detail].find((each) => typeof each === 'string') ?? '';
  // Anthropic's details are one object, and Google's a list.
  const listed = [details].flat().map(Object);
  const quotas = listed.flatMap(({ violations }) => violations).map((each) => Object(each).quotaId);
  const codes = [code, type, status, ...listed.map(({ error_code }) => error_code), ...quotas]
    .filter((each) => typeof each === 'string' || typeof each === 'number')
    .map((each) => String(each).toLowerCase());
  const words = codes.join(' ');
  const named = codes.find((each) => /^[45]\d\d$/.test(each));
  const delay = listed.find(({ retryDelay }) => typeof retryDelay === 'string')?.retryDelay;
  return {
    status: Number(named ?? STATUSES.find(([pattern]) => pattern.test(words))?.[1] ?? 500),
    message: text,
    codes,
    retryAfterMs: parseSpan(delay ?? WAIT_IN_MESSAGE.exec(text)?.[1]?.replace(' ', '')),
  };
}

/** What an error calls for, where its status alone would mislead. The first reason that applies decides. */
function judge({
  status,
  message,
  codes,
  retryAfterMs,
  shouldRetry,
}: ProviderError): ErrorRule['as'] | undefined {
  if (shouldRetry) return 'retry';
  const words = codes.join(' ');
  // A 402 with a wait is about credit that running calls hold. A daily quota's wait, or a gateway's, mends nothing.
  if (status === 402) return retryAfterMs === undefined || shouldRetry === false ? 'no-credit' : 'retry';
  if (NO_CREDIT_CODE.test(words) || NO_CREDIT_MESSAGE.test(message)) return 'no-credit';
  if (shouldRetry === false || NO_ROOM_CODE.test(words) || NO_ROOM_MESSAGE.test(message)) return 'stop';
  // Only its message tells a request that exceeds a whole limit from one that has to wait its turn.
  if (message.includes('Request too large')) return 'stop';
  const isBusy = retryAfterMs !== undefined || BUSY_CODE.test(words);
  if (!isPassingStatus(status)) return isBusy ? 'retry' : undefined;
  // Gateways report as 500 whatever went wrong behind them.
  const isFinal = FINAL_CODE.test(words) || (status === 500 && codes.includes('invalid_request_error'));
  return isFinal && !isBusy ? 'stop' : undefined;
}

function causeOfProviderError(error: ProviderError, rules?: readonly ErrorRule[]): Cause {
  const { status, message, retryAfterMs } = error;
  const verdict = ruleFor(error, rules)?.as ?? judge(error);
  if (verdict === 'no-credit')
    return {
      type: 'no-credit',
      status,
      message: `The account has no credit or quota left. ${message}`.trim(),
    };
  const cause: Cause = { type: 'status', status, message, retryAfterMs };
  if (verdict) cause.shouldRetry = verdict === 'retry';
  return cause;
}

/** The cause for an error that comes after a 200: what stands under a body's or an event's `error` key. */
export function causeOfError(error: unknown, rules?: readonly ErrorRule[]): Cause {
  return causeOfProviderError(readError(error), rules);
}

/** The cause for an error status, or for a 200 with a strange body. `body` is its parsed JSON, if it has any. */
export function causeOfRefusal(
  status: number,
  header: (name: string) => string | null | undefined,
  body: unknown,
  date: number,
  rules?: readonly ErrorRule[],
): Cause {
  // Google wraps the body in a list, and some compatible servers leave out the `error` key.
  const [first] = [body].flat();
  const { message, codes, retryAfterMs } = readError(Object(first).error || first);
  const isQuotedWhole = status < 300 || (!message && isStrange(first));
  const text = isQuotedWhole ? JSON.stringify(first) : message;
  const error = {
    status,
    message: text || `HTTP ${status}`,
    codes,
    retryAfterMs: parseRetryAfter(header('retry-after'), header('retry-after-ms'), date) ?? retryAfterMs,
    shouldRetry: SHOULD_RETRY.get(header('x-should-retry')),
  };
  return causeOfProviderError(error, rules);
}

/** Whether a body has no answer and no `error`, but something under a key of its provider's own. */
export function isStrange(body: unknown): boolean {
  if (typeof body !== 'object' || body === null) return false;
  const { error, choices, content, output } = Object(body);
  if (error || choices?.length > 0 || Array.isArray(content) || Array.isArray(output)) return false;
  return Object.entries(body).some(([key, value]) => value !== null && !ENVELOPE_KEY.test(key));
}
