import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import type { Clock } from '../time/clock.ts';
import type { Call, CallContext } from './call.ts';
import { anthropic } from './dialects/anthropic.ts';
import type { ClientDialect, ParsedError, ParsedPart } from './dialects/dialect.ts';
import { openai } from './dialects/openai.ts';
import { causeOfFetchError } from './fetch-error.ts';
import { type Cause, causeOf, type Outcome } from './outcome.ts';
import { Reply } from './reply.ts';
import { parseRetryAfter } from './retry-after.ts';
import { causeOfStatus } from './triage.ts';

const DIALECTS = { openai, anthropic };
const LONGEST_MESSAGE = 500;
const LONGEST_EVENT = 16 * 2 ** 20;

/** How the client speaks, as opposed to where. */
export const wireShape = {
  dialect: z
    .enum(['openai', 'anthropic'])
    .default('openai')
    .describe('The wire format that the client speaks'),
  acceptDone: z
    .boolean()
    .default(false)
    .describe('Takes a stream as complete on its end marker alone, with no finish reason'),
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
    let interruption: Cause | undefined;
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: idempotencyKey ? { ...headers, 'idempotency-key': idempotencyKey } : headers,
        body: JSON.stringify(dialect.body(request, endpoint.model)),
        signal: connection.signal,
        redirect: 'manual',
      });
      await reader.read(response);
    } catch (error) {
      interruption = stop.cause ?? causeOfFetchError(error);
    }
    return withoutKey(reader.reply.outcome(endpoint.acceptDone, interruption), apiKey);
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

class ResponseReader {
  readonly reply: Reply;

  constructor(
    private readonly dialect: ClientDialect,
    private readonly context: CallContext,
    private readonly clock: Clock,
  ) {
    this.reply = new Reply(context);
  }

  async read(response: Response): Promise<void> {
    const type = response.headers.get('content-type') ?? '';
    if (!response.ok) await this.readRefusal(response);
    else if (this.context.request.stream && response.body && !type.includes('json'))
      await this.readStream(response.body);
    else this.take(this.dialect.readBody, await response.text());
  }

  private async readRefusal(response: Response): Promise<void> {
    const { headers, status } = response;
    const wait = parseRetryAfter(
      headers.get('retry-after'),
      headers.get('retry-after-ms'),
      this.clock.date(),
    );
    let error: ParsedError | undefined;
    try {
      error = this.dialect.readBody(await response.text()).error;
    } catch {
      // A proxy's error page or a lost body: the status alone decides.
    }
    this.reply.error = causeOfStatus(status, error?.message ?? `HTTP ${status}`, error?.quota ?? false, wait);
  }

  private async readStream(body: ReadableStream<Uint8Array>): Promise<void> {
    const parser = createParser({
      maxBufferSize: LONGEST_EVENT,
      onEvent: ({ data }) => data !== '' && this.take(this.dialect.readEvent, data),
      onComment: () => this.context.watchdog?.heard('keep-alive'),
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded') this.malformed();
      },
    });
    const decoder = new TextDecoder();
    let endedInCr = false;
    // Leaving the loop cancels the body, so a server that keeps the response open holds no socket of ours.
    for await (const bytes of body) {
      const text = decoder.decode(bytes, { stream: true });
      if (text === '') continue;
      // The parser would hold an event back after a final CR, in case an LF follows. It gets that LF early.
      parser.feed(endedInCr && text.startsWith('\n') ? text.slice(1) : text);
      endedInCr = text.endsWith('\r');
      if (endedInCr) parser.feed('\n');
      if (this.isOver) return;
    }
  }

  private get isOver(): boolean {
    return this.reply.terminated || this.reply.error !== undefined;
  }

  private take(read: (text: string) => ParsedPart, text: string): void {
    if (this.isOver) return;
    let reading: ParsedPart;
    try {
      reading = read(text);
    } catch {
      this.malformed();
      return;
    }
    const { reply } = this;
    const { error, usage } = reading;
    this.context.watchdog?.heard(reading.keepAlive ? 'keep-alive' : 'event');
    reply.addText(reading.text ?? '', 1, this.clock.now());
    reply.finish ??= reading.finish;
    reply.terminated = reading.terminated ?? false;
    if (error) reply.error = causeOfStatus(error.status, error.message, error.quota);
    if (usage) {
      reply.usage = {
        inputTokens: usage.inputTokens ?? reply.usage?.inputTokens ?? 0,
        outputTokens: usage.outputTokens ?? reply.usage?.outputTokens ?? 0,
      };
    }
  }

  private malformed(): void {
    this.reply.error = {
      type: 'malformed',
      message: 'The response is not in the format that was asked for.',
    };
  }
}
