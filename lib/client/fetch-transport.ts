import * as z from 'zod';
import type { Clock } from '../time/clock.ts';
import { withoutKeys } from './api-key.ts';
import type { Call } from './call.ts';
import { anthropic } from './dialects/anthropic.ts';
import { readLimitHeaders } from './dialects/limit-headers.ts';
import { openai } from './dialects/openai.ts';
import { responses } from './dialects/responses.ts';
import { errorRule, MOST_ERROR_RULES } from './error-rules.ts';
import { type Extras, maxTokensIn } from './extras.ts';
import { causeOfFetchError } from './fetch-error.ts';
import { ResponseReader } from './fetch-reader.ts';
import { type Cause, causeOf } from './outcome.ts';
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
  acceptEmpty: z
    .boolean()
    .optional()
    .describe('`false` makes an answer with no text a failure; default: `true`'),
  maxTokensAs: z
    .enum(['max_tokens', 'max_completion_tokens'])
    .optional()
    .describe(
      "The name under which the `openai` dialect sends maxTokens. OpenAI's reasoning models need `max_completion_tokens`; default: `max_tokens`",
    ),
  errors: z
    .array(errorRule)
    .max(MOST_ERROR_RULES)
    .optional()
    .describe("Your own rules for the provider's errors. The first that fits decides"),
};

export interface Endpoint extends z.output<z.ZodObject<typeof wireShape>>, Extras {
  baseURL: string;
  apiKey: string;
  model: string;
  fetch: typeof fetch;
}

/** One attempt over `fetch`. */
export function fetchTransport(endpoint: Endpoint, clock: Clock): Call {
  const dialect = DIALECTS[endpoint.dialect];
  const { fetch, apiKey } = endpoint;
  const [base = '', apiVersion] = endpoint.baseURL.split('?');
  const url = dialect.url(base.replace(/\/$/, '')) + (apiVersion ? `?${apiVersion}` : '');
  const ownHeaders = {
    'content-type': 'application/json',
    ...dialect.headers(apiKey),
    // Azure's versioned routes take a key only under this name.
    ...(apiVersion && { 'api-key': apiKey }),
    ...endpoint.headers,
  };

  return async (context) => {
    const { request, stop, idempotencyKey } = context;
    const headers = {
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      ...ownHeaders,
      ...request.headers,
    };
    const fields = { ...endpoint.body, ...request.body };
    // A limit among those fields must not go out a second time under another name.
    const asked = maxTokensIn(fields) === undefined ? request : { ...request, maxTokens: undefined };
    const reader = new ResponseReader(dialect, context, clock, endpoint.errors);
    const connection = new AbortController();
    stop.listener = () => connection.abort();
    const timeoutMs = runtimeTimeoutFor(context.watchdog);
    let interruption: Cause | undefined;
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers,
        body: JSON.stringify({ ...dialect.body(asked, endpoint), ...fields }),
        signal: connection.signal,
        redirect: 'manual',
        ...((timeoutMs > RUNTIME_TIMEOUT_MS && { dispatcher: new PatientDispatcher(timeoutMs) }) as object),
      });
      context.onLimits?.(readLimitHeaders(response.headers));
      context.onResponse?.({ status: response.status, header: (name) => response.headers.get(name) });
      await reader.read(response);
    } catch (error) {
      interruption = stop.cause ?? causeOfFetchError(error);
    }
    const outcome = reader.reply.outcome(endpoint.acceptDone, interruption, endpoint.acceptEmpty);
    const cause = causeOf(outcome);
    if (cause && 'message' in cause)
      cause.message = withoutKeys(cause.message, apiKey, headers).slice(0, LONGEST_MESSAGE);
    return outcome;
  };
}
