import * as z from 'zod';
import type { Clock } from '../time/clock.ts';
import type { Call } from './call.ts';
import { anthropic } from './dialects/anthropic.ts';
import { readLimitHeaders } from './dialects/limit-headers.ts';
import { openai } from './dialects/openai.ts';
import { responses } from './dialects/responses.ts';
import { causeOfFetchError } from './fetch-error.ts';
import { ResponseReader } from './fetch-reader.ts';
import { type Cause, causeOf, type Outcome } from './outcome.ts';
import { PatientDispatcher, RUNTIME_TIMEOUT_MS, runtimeTimeoutFor } from './runtime-timeout.ts';

export const DIALECTS = { openai, anthropic, responses };
const LONGEST_MESSAGE = 500;

/** How the client speaks, as opposed to where. */
export const wireShape = {
  dialect: z
    .enum(['openai', 'anthropic', 'responses'])
    .default('openai')
    .describe('The wire format that the client speaks'),
  acceptDone: z
    .boolean()
    .default(false)
    .describe('Takes a stream as complete on its end marker alone, with no finish reason'),
  acceptEmpty: z.boolean().optional().describe('false makes an answer with no text a failure; default: true'),
  maxTokensAs: z
    .enum(['max_tokens', 'max_completion_tokens'])
    .optional()
    .describe('The name under which the openai dialect sends maxTokens; default: max_tokens'),
};

export interface Endpoint extends z.output<z.ZodObject<typeof wireShape>> {
  baseURL: string;
  apiKey: string;
  model: string;
  fetch: typeof fetch;
}

/** One attempt over `fetch`. */
export function fetchTransport(endpoint: Endpoint, clock: Clock): Call {
  const dialect = DIALECTS[endpoint.dialect];
  const { fetch, apiKey } = endpoint;
  const url = dialect.url(endpoint.baseURL.replace(/\/$/, ''));
  const headers = { 'content-type': 'application/json', ...dialect.headers(apiKey) };

  return async (context) => {
    const { request, stop, idempotencyKey } = context;
    const reader = new ResponseReader(dialect, context, clock);
    const connection = new AbortController();
    stop.listener = () => connection.abort();
    const timeoutMs = runtimeTimeoutFor(context.watchdog);
    let interruption: Cause | undefined;
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: idempotencyKey ? { ...headers, 'idempotency-key': idempotencyKey } : headers,
        body: JSON.stringify(dialect.body(request, endpoint)),
        signal: connection.signal,
        redirect: 'manual',
        ...((timeoutMs > RUNTIME_TIMEOUT_MS && { dispatcher: new PatientDispatcher(timeoutMs) }) as object),
      });
      context.onLimits?.(readLimitHeaders(response.headers));
      await reader.read(response);
    } catch (error) {
      interruption = stop.cause ?? causeOfFetchError(error);
    }
    return withoutKey(reader.reply.outcome(endpoint.acceptDone, interruption, endpoint.acceptEmpty), apiKey);
  };
}

/** Providers and `fetch` both quote a bad key in their errors. */
function withoutKey(outcome: Outcome, apiKey: string): Outcome {
  const cause = causeOf(outcome);
  if (cause && 'message' in cause) {
    cause.message = cause.message.replaceAll(apiKey, '[key]').slice(0, LONGEST_MESSAGE);
  }
  return outcome;
}
