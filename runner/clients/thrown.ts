import { causeOfError, causeOfRefusal } from '../../lib/client/dialects/error.ts';
import { causeOfFetchError } from '../../lib/client/fetch-error.ts';
import type { Cause } from '../../lib/client/outcome.ts';

const DEEPEST_CAUSE = 5;
const LONGEST_LINE = 300;

/** The fields by which the three SDKs, and most wrappers of them, describe a failure. */
interface Thrown {
  name?: string;
  status?: unknown;
  statusCode?: unknown;
  headers?: Headers | Record<string, string>;
  responseHeaders?: Record<string, string>;
  /** The provider's error, or the body that holds it. */
  error?: unknown;
  responseBody?: string;
  type?: unknown;
  lastError?: unknown;
  cause?: unknown;
}

/** What our policies can learn from a client's error, read as our own client would read the response. */
export function causeOfThrown(thrown: unknown, date: number): Cause {
  let error: Thrown = Object(thrown);
  for (let depth = 0; depth < DEEPEST_CAUSE; depth++, error = Object(error.lastError ?? error.cause)) {
    const status = error.status ?? error.statusCode;
    if (typeof status === 'number' && status >= 400)
      return causeOfRefusal(status, headersOf(error), bodyOf(error), date);
    if (/Timeout/.test(`${error.name} ${error.constructor?.name}`))
      return { type: 'timeout', timer: 'total' };
    if (error.name === 'TypeError' && Object(error.cause).code) return causeOfFetchError(error);
    // An error after a 200 has no status. It is wrapped once or twice, or passed on as a plain object.
    if (error.error && typeof error.error === 'object')
      return causeOfError(Object(error.error).error ?? error.error);
    if (!error.name && typeof error.type === 'string') return causeOfError(error);
  }
  return { type: 'thrown', message: messageOfThrown(thrown) };
}

/** The `ai` package passes an error event on as a plain object. */
export function messageOfThrown(thrown: unknown): string {
  return String(Object(thrown).message ?? Object(thrown).error?.message ?? thrown);
}

/** The message as one short line of plain text, fit for a terminal and a manifest. */
export function lineOfThrown(thrown: unknown): string {
  const message = messageOfThrown(thrown) || String(thrown);
  const line = message.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  const characters = [...line];
  return characters.length > LONGEST_LINE ? `${characters.slice(0, LONGEST_LINE).join('')}…` : line;
}

function bodyOf(error: Thrown): unknown {
  try {
    return JSON.parse(error.responseBody ?? '');
  } catch {
    return error.error ?? error;
  }
}

function headersOf({
  responseHeaders,
  headers = responseHeaders,
}: Thrown): (name: string) => string | null | undefined {
  if (headers instanceof Headers) return (name) => headers.get(name);
  // A command may pass them on in the letter case that they came in.
  return (name) => Object.entries(headers ?? {}).find(([key]) => key.toLowerCase() === name)?.[1];
}
