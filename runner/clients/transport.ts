// A foreign client as a `Call`, so that our policies can wrap it.

import { createParser } from 'eventsource-parser';
import type { Call, CallContext, Watchdog } from '../../lib/client/call.ts';
import { failure, type Outcome } from '../../lib/client/outcome.ts';
import type { Provider } from '../../mock-provider/provider.ts';
import { type ScriptedRequest, scriptIdIn } from '../../mock-provider/script.ts';
import type { Ask, Completion, Connect, Connection } from './client.ts';
import { ContractError } from './module.ts';
import { causeOfThrown } from './thrown.ts';

interface OpenCall {
  context: CallContext;
  hasSent: boolean;
}

/** Each call's request must be a `ScriptedRequest`, whose marker tells us which call a body belongs to. */
export function foreignTransport(connect: Connect, connection: Connection, provider: Provider): Call {
  const client = new ForeignTransport(connect, connection, provider);
  return (context) => client.call(context);
}

class ForeignTransport {
  private readonly ask: Ask;
  private readonly open = new Map<number | undefined, OpenCall>();
  private hasFetched = false;
  private hasSentUnmarked = false;

  constructor(
    connect: Connect,
    private readonly connection: Connection,
    private readonly provider: Provider,
  ) {
    this.ask = connect({ ...connection, fetch: (input, init) => this.fetch(input, init) });
  }

  async call(context: CallContext): Promise<Outcome> {
    const { script } = context.request as ScriptedRequest;
    const { id, requests } = script;
    const call = { context, hasSent: false };
    this.open.set(id, call);
    const outcome = await this.attempt(context);
    context.stop.listener = undefined;
    if (this.open.get(id) === call) this.open.delete(id);
    if (this.hasSentUnmarked && !call.hasSent && !context.stop.cause) {
      throw new ContractError(
        'the client does not send the messages that it is given, so its requests cannot be matched to jobs. It may add to them, but must pass their text on.',
      );
    }
    if (!this.hasFetched && script.requests > requests && (context.idempotencyKey || context.watchdog)) {
      throw new ContractError(
        'the client does not use the fetch that it is given, so timeout and idempotencyKey cannot reach its requests.',
      );
    }
    return outcome;
  }

  private attempt({ request, stop, observer }: CallContext): Promise<Outcome> {
    const { messages, stream, maxTokens } = request;
    const { clock } = this.provider;
    const controller = new AbortController();
    let shown = '';
    return new Promise((resolve, reject) => {
      // A policy that gives up does not wait for the client to agree: some return half an answer then.
      stop.listener = (cause) => {
        resolve(failure(cause, shown));
        controller.abort();
      };
      this.ask({ messages, stream, maxTokens, signal: controller.signal }, (text) => {
        if (text === '' || stop.cause) return;
        shown += text;
        observer.text?.(text, 1, clock.now());
      }).then(
        (completion) => {
          if (stop.cause) return;
          if (shown === '' && completion.text !== '') observer.text?.(completion.text, 1, clock.now());
          resolve(this.outcomeOf(completion, request as ScriptedRequest));
        },
        (error) => {
          if (error instanceof ContractError) reject(error);
          else resolve(failure(causeOfThrown(error, clock.date()), shown));
        },
      );
    });
  }

  private outcomeOf({ text, truncated }: Completion, { script }: ScriptedRequest): Outcome {
    // The provider may have sent it all, and the client still have stopped short of the end.
    const whole = this.provider.answer.text(0, script.outputTokens);
    if (text.trim().length < whole.length && whole.startsWith(text.trim())) script.deliveredWhole = false;
    return { kind: truncated ? 'truncated' : 'complete', text };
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
    const id = scriptIdIn(String(init.body));
    const call = this.open.get(id);
    if (id === undefined && init.body) this.hasSentUnmarked = true;
    if (!call) return this.connection.fetch(input, init);

    call.hasSent = true;
    const { idempotencyKey, watchdog } = call.context;
    const response = await this.connection.fetch(
      input,
      idempotencyKey ? withKey(init, idempotencyKey) : init,
    );
    return watchdog ? overheard(response, watchdog, () => this.open.get(id) === call) : response;
  }
}

function withKey(init: RequestInit, key: string): RequestInit {
  const headers = new Headers(init.headers);
  if (!headers.has('idempotency-key')) headers.set('idempotency-key', key);
  return { ...init, headers };
}

function overheard(response: Response, watchdog: Watchdog, isOpen: () => boolean): Response {
  if (!response.body || !response.headers.get('content-type')?.includes('event-stream')) return response;
  const decoder = new TextDecoder();
  const parser = createParser({
    onEvent: ({ event }) => watchdog.heard(event === 'ping' ? 'keep-alive' : 'event'),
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
