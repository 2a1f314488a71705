// A foreign client as a `Call`, so that our policies can wrap it.

import { setMaxListeners } from 'node:events';
import { createParser } from 'eventsource-parser';
import type { Call, CallContext, Watchdog } from '../../lib/client/call.ts';
import { type ClientDialect, type ParsedPart, signOf } from '../../lib/client/dialects/dialect.ts';
import { DIALECTS } from '../../lib/client/fetch-transport.ts';
import { failure, type Outcome } from '../../lib/client/outcome.ts';
import type { Clock } from '../../lib/time/clock.ts';
import { scriptIdOfPrevious } from '../../mock-provider/dialects/responses-encoder.ts';
import { type ScriptedRequest, scriptIdIn } from '../../mock-provider/script.ts';
import { fingerprint } from '../../mock-provider/wire/fingerprint.ts';
import { type Ask, type Connect, type Connection, DROPS_MESSAGES } from './client.ts';
import type { Deliveries } from './deliveries.ts';
import { ContractError } from './module.ts';

/** Tells apart the attempts of one job that are open at once, as in a hedge. It is taken out before sending. */
const COPY = /\[copy \d+\]/;

/** Each call's request must be a `ScriptedRequest`, whose marker tells us which call a body belongs to. */
export function foreignTransport(
  connect: Connect,
  connection: Connection,
  clock: Clock,
  deliveries: Deliveries,
): Call {
  const client = new ForeignTransport(connect, connection, clock, deliveries);
  return (context) => client.call(context);
}

class ForeignTransport {
  private readonly ask: Ask;
  /** By the script's id, or by the tag of a copy. */
  private readonly open = new Map<number | string | undefined, CallContext>();
  private copies = 0;
  private hasFetched = false;

  constructor(
    connect: Connect,
    private readonly connection: Connection,
    private readonly clock: Clock,
    private readonly deliveries: Deliveries,
  ) {
    this.ask = connect({ ...connection, fetch: (input, init) => this.fetch(input, init) });
  }

  async call(context: CallContext): Promise<Outcome> {
    const { script } = context.request as ScriptedRequest;
    const { id, requests } = script;
    const tag = this.open.has(id) ? `[copy ${++this.copies}]` : undefined;
    this.open.set(tag ?? id, context);
    const outcome = await this.attempt(context, tag);
    context.stop.listener = undefined;
    this.open.delete(tag ?? id);
    if (this.deliveries.hasUnmarked && script.requests === 0 && !context.stop.cause)
      throw new ContractError(`the client ${DROPS_MESSAGES}`);
    if (!this.hasFetched && script.requests > requests && (context.idempotencyKey || context.watchdog)) {
      throw new ContractError(
        'the client does not use the fetch that it is given, so timeout and idempotencyKey cannot reach its requests.',
      );
    }
    return outcome;
  }

  private attempt(
    { request, stop, observer, watchdog }: CallContext,
    tag: string | undefined,
  ): Promise<Outcome> {
    const { stream, maxTokens, script } = request as ScriptedRequest;
    const plain = (request as ScriptedRequest).messages;
    const messages = tag ? plain.map((message) => ({ ...message, content: message.content + tag })) : plain;
    const { clock } = this;
    const controller = new AbortController();
    // An SDK listens once for each request of the job, and Node would warn of a leak at the eleventh.
    setMaxListeners(0, controller.signal);
    let shown = '';
    let isOver = false;
    return new Promise((resolve, reject) => {
      // A policy that gives up does not wait for the client to agree: some return half an answer then.
      stop.listener = (cause) => {
        resolve(failure(cause, shown));
        controller.abort();
      };
      this.ask({ messages, stream, maxTokens, signal: controller.signal }, (text) => {
        if (text === '' || stop.cause || isOver) return;
        if (shown === '') watchdog?.heardText();
        shown += text;
        observer.text?.(text, 1, clock.now());
      }).then(
        ({ text, truncated }) => {
          isOver = true;
          if (stop.cause) return;
          if (shown === '' && text !== '') observer.text?.(text, 1, clock.now());
          this.deliveries.check(script, text);
          resolve({ kind: truncated ? 'truncated' : 'complete', text });
        },
        (error) => {
          isOver = true;
          if (error instanceof ContractError) reject(error);
          else if (!stop.cause) resolve(failure(this.deliveries.failed(script, error, clock.date()), shown));
        },
      );
    });
  }

  /** Gives a request our policies' idempotency key, and its response to their timers. */
  private async fetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
    if (typeof init.body !== 'string' && (init.body || (input instanceof Request && input.body))) {
      const request = new Request(input, init);
      const { url, method, headers } = request;
      // A request's own signal stops following the caller's once the request has been collected.
      const signal = init.signal ?? (input instanceof Request ? input.signal : undefined);
      return this.fetch(url, { method, headers, signal, body: await request.text() });
    }
    this.hasFetched = true;
    const tag = this.copies > 0 ? COPY.exec(String(init.body))?.[0] : undefined;
    const id = tag ?? jobIn(String(init.body));
    const sent = tag ? { ...init, body: String(init.body).replaceAll(tag, '') } : init;
    const call = this.open.get(id);
    if (!call) return this.connection.fetch(input, sent);

    const { idempotencyKey, watchdog } = call;
    const response = await this.connection.fetch(
      input,
      idempotencyKey ? withKey(sent, idempotencyKey) : sent,
    );
    if (!watchdog) return response;
    const url = input instanceof Request ? input.url : String(input);
    return overheard(response, dialectAt(url), watchdog, () => this.open.get(id) === call);
  }
}

/** A follow-up on the Responses API need not repeat the marker: the earlier response's id stands for it. */
function jobIn(body: string): number | undefined {
  return scriptIdIn(body) ?? scriptIdOfPrevious(body);
}

/** A client may make several different calls for a job, and a provider refuses a key that two of them share. */
function withKey(init: RequestInit, key: string): RequestInit {
  const headers = new Headers(init.headers);
  if (!headers.has('idempotency-key'))
    headers.set('idempotency-key', `${key} ${fingerprint(String(init.body))}`);
  return { ...init, headers };
}

/** None for a route that gives no answer, such as embeddings. */
function dialectAt(url: string): ClientDialect | undefined {
  const [path = ''] = url.split('?');
  return Object.values(DIALECTS).find((dialect) => path.endsWith(dialect.url('')));
}

function readQuietly(dialect: ClientDialect | undefined, data: string): ParsedPart | undefined {
  try {
    return dialect?.readEvent(data);
  } catch {
    // What an unreadable event means is for the client to say.
    return undefined;
  }
}

function overheard(
  response: Response,
  dialect: ClientDialect | undefined,
  watchdog: Watchdog,
  isOpen: () => boolean,
): Response {
  if (!response.body || !response.headers.get('content-type')?.includes('event-stream')) {
    if (dialect && response.ok && isOpen()) watchdog.heardText();
    return response;
  }
  const decoder = new TextDecoder();
  let hasText = false;
  const parser = createParser({
    onEvent({ event, data }) {
      // Events are read only until the first text, after which one is as good as another.
      const part = hasText ? undefined : readQuietly(dialect, data);
      watchdog.heard(event === 'ping' ? 'keep-alive' : signOf(part ?? {}));
      if (!part?.text && !part?.toolCalls?.length) return;
      hasText = true;
      watchdog.heardText();
    },
    onComment: () => watchdog.heard('keep-alive'),
  });
  const tap = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      if (isOpen()) parser.feed(decoder.decode(bytes, { stream: true }));
      controller.enqueue(bytes);
    },
  });
  return new Response(response.body.pipeThrough(tap), response);
}
