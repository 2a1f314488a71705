import { causeOfFetchError } from '../../lib/client/fetch-error.ts';
import type { Cause } from '../../lib/client/outcome.ts';
import { parseRetryAfter } from '../../lib/client/retry-after.ts';
import { causeOfStatus } from '../../lib/client/triage.ts';

const DEEPEST_CAUSE = 5;
const NO_CREDIT = /insufficient_quota|enforced_spend_limit_reached/;

/** The fields by which the three SDKs, and most wrappers of them, describe a failure. */
interface Thrown {
  name?: string;
  status?: unknown;
  statusCode?: unknown;
  headers?: Headers | Record<string, string>;
  responseHeaders?: Record<string, string>;
  code?: unknown;
  error?: { error?: { details?: { error_code?: string } } };
  responseBody?: string;
  lastError?: unknown;
  cause?: unknown;
}

/** What our policies can learn from a client's error, as an application around that client could. */
export function causeOfThrown(thrown: unknown, date: number): Cause {
  const message = messageOfThrown(thrown);
  let error: Thrown = Object(thrown);
  for (let depth = 0; depth < DEEPEST_CAUSE; depth++, error = Object(error.lastError ?? error.cause)) {
    const status = error.status ?? error.statusCode;
    if (typeof status === 'number' && status >= 400) {
      const codes = [error.code, error.error?.error?.details?.error_code, error.responseBody];
      const wait = parseRetryAfter(header(error, 'retry-after'), header(error, 'retry-after-ms'), date);
      return causeOfStatus(status, message, NO_CREDIT.test(codes.join()), wait);
    }
    if (/Timeout/.test(`${error.name} ${error.constructor?.name}`))
      return { type: 'timeout', timer: 'total' };
    if (error.name === 'TypeError' && Object(error.cause).code) return causeOfFetchError(error);
  }
  return { type: 'thrown', message };
}

/** The `ai` package passes an error event on as a plain object. */
export function messageOfThrown(thrown: unknown): string {
  return String(Object(thrown).message ?? thrown);
}

function header(
  { responseHeaders, headers = responseHeaders }: Thrown,
  name: string,
): string | null | undefined {
  return headers instanceof Headers ? headers.get(name) : headers?.[name];
}
