// A model of the Python SDKs of OpenAI and Anthropic, whose `_base_client.py` retry by the same rules.

import type * as z from 'zod';
import type { Call, ResponseHead } from '../client/call.ts';
import { causeOf, failure } from '../client/outcome.ts';
import { parseRetryAfter } from '../client/retry-after.ts';
import { sleep } from '../client/stop.ts';
import type { Clock } from '../time/clock.ts';
import { HttpClient, isRetriedStatus } from './http-client.ts';
import { retries, settings, timeoutSeconds } from './settings.ts';

const CONNECTIONS = 1000;
const DEFAULT_TIMEOUT_SECONDS = 600;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 8000;
const LONGEST_RETRY_AFTER_MS = 60_000;

export const sdkOptions = settings(
  { max_retries: retries.default(2), timeout: timeoutSeconds.optional() },
  /^(api_key|auth_token|webhook_secret|organization|project|(websocket_)?base_url|default_(headers|query))$/,
);
export type PythonSdkOptions = z.output<typeof sdkOptions>;

export function pythonSdk(transport: Call, options: PythonSdkOptions, clock: Clock): Call {
  const http = new HttpClient(transport, clock, CONNECTIONS);
  const timeoutMs = (options.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;

  function waitMs(head: ResponseHead | undefined, retried: number, draw: number): number {
    const asked = parseRetryAfter(head?.header('retry-after'), head?.header('retry-after-ms'), clock.date());
    if (asked && asked <= LONGEST_RETRY_AFTER_MS) return asked;
    return Math.min(FIRST_BACKOFF_MS * 2 ** retried, LONGEST_BACKOFF_MS) * (1 - draw / 4);
  }

  return async (context) => {
    const { stop } = context;
    for (let retried = 0; ; retried++) {
      const result = await http.send(context, timeoutMs);
      if (result.isOpen || !causeOf(result.outcome) || stop.cause) return result.outcome;
      if (retried === options.max_retries || !shouldRetry(result.head)) return result.outcome;
      await sleep(clock, waitMs(result.head, retried, context.random()), stop);
      if (stop.cause) return failure(stop.cause);
    }
  };
}

/** The body is never read, so an exhausted quota is retried like any other 429. */
function shouldRetry(head: ResponseHead | undefined): boolean {
  if (!head) return true;
  if (head.status < 300) return false;
  const told = head.header('x-should-retry');
  return told === 'true' || (told !== 'false' && isRetriedStatus(head.status));
}
