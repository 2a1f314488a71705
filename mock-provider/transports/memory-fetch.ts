// A `fetch` that carries real bytes to the provider over the simulated network, and fails as Node's does.

import { PatientDispatcher } from '../../lib/client/runtime-timeout.ts';
import type { Exchange } from '../exchange.ts';
import type { Provider } from '../provider.ts';
import { scriptIdIn } from '../script.ts';
import type { Link, Network, Peer } from './network.ts';
import type { Headers as HeaderRecord, Sink } from './response-writer.ts';
import { LARGEST_BODY_BYTES, route, type WireRequest } from './routes.ts';

/** Nothing can listen on port 0, so a client that goes around our `fetch` reaches nobody. */
export const MEMORY_ORIGIN = 'http://127.0.0.1:0';
const encoder = new TextEncoder();

/** Makes the response to a reply that comes whole. */
type Respond = (body: string, init: ResponseInit) => Response;

const plainResponse: Respond = (body, init) => new Response(body, init);

/** A browser reads even a whole body in a task of its own, which virtual time would not wait for. */
export const readyResponse: Respond = (body, init) =>
  Object.assign(new Response(body, init), { text: async () => body });

export function memoryFetch(provider: Provider, network: Network, respond = plainResponse): typeof fetch {
  return async (input, init = {}) => {
    // Building a Request costs more than the rest of a call, so the usual shape goes without one.
    const request =
      input instanceof Request || typeof init.body !== 'string' ? new Request(input, init) : undefined;
    const url = request?.url ?? String(input);
    const headers =
      request?.headers ?? (init.headers instanceof Headers ? init.headers : new Headers(init.headers));
    const body = request ? await request.text() : (init.body as string);
    const signal = init.signal ?? request?.signal;
    signal?.throwIfAborted();
    if (!url.startsWith(`${MEMORY_ORIGIN}/`)) throw fetchError('fetch failed', 'ECONNREFUSED');

    const wire: WireRequest = {
      method: request?.method ?? init.method?.toUpperCase() ?? 'GET',
      target: url.slice(MEMORY_ORIGIN.length),
      header: (name) => headers.get(name) ?? undefined,
      body: isTooLarge(body) ? undefined : body,
    };
    const dispatcher: unknown = Reflect.get(init, 'dispatcher');
    const timeoutMs = dispatcher instanceof PatientDispatcher ? dispatcher.timeoutMs : undefined;
    return new Promise(
      (resolve, reject) =>
        new MemoryCall(provider, network, wire, signal, timeoutMs, respond, resolve, reject),
    );
  };
}

/** A UTF-16 unit takes at most three bytes, so only a long body needs encoding. */
function isTooLarge(body: string): boolean {
  return body.length * 3 > LARGEST_BODY_BYTES && encoder.encode(body).length > LARGEST_BODY_BYTES;
}

function fetchError(message: string, code: string): TypeError {
  return new TypeError(message, { cause: Object.assign(new Error(code), { code }) });
}

class MemoryCall implements Peer, Sink {
  private readonly link: Link;
  private body: ReadableStreamDefaultController<Uint8Array> | undefined;

  constructor(
    private readonly provider: Provider,
    network: Network,
    private readonly wire: WireRequest,
    private readonly signal: AbortSignal | undefined,
    readonly runtimeTimeoutMs: number | undefined,
    private readonly respond: Respond,
    private readonly resolve: (response: Response) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    const id = scriptIdIn(wire.body ?? '');
    this.link = network.send(id === undefined ? undefined : provider.hooks.scriptWithId?.(id), this);
    signal?.addEventListener('abort', this);
  }

  /** The caller's signal has aborted. */
  handleEvent(): void {
    this.fail(this.signal?.reason);
  }

  arrive(): Exchange | undefined {
    return route(this.provider, this.wire, this);
  }

  timedOut(): void {
    this.failOnSocket(this.body ? 'UND_ERR_BODY_TIMEOUT' : 'UND_ERR_HEADERS_TIMEOUT');
  }

  whole(status: number, headers: HeaderRecord, body: string): void {
    this.link.toClient(() => {
      this.link.finish();
      this.release();
      this.resolve(this.respond(body, { status, headers }));
    });
  }

  open(headers: HeaderRecord): void {
    this.link.toClient(() => {
      const stream = new ReadableStream<Uint8Array>({
        start: (controller) => {
          this.body = controller;
        },
        cancel: () => this.release(),
      });
      this.resolve(new Response(stream, { headers }));
    });
  }

  write(piece: string | Uint8Array): void {
    this.link.toClient(() => this.body?.enqueue(typeof piece === 'string' ? encoder.encode(piece) : piece));
  }

  end(): void {
    this.link.toClient(() => {
      this.link.finish();
      this.release();
      this.body?.close();
    });
  }

  /** Assumed: what is written just before a reset never arrives. */
  reset(): void {
    this.link.toClient(() => this.failOnSocket('UND_ERR_SOCKET'));
  }

  private failOnSocket(code: string): void {
    this.fail(fetchError(this.body ? 'terminated' : 'fetch failed', code));
  }

  private fail(error: unknown): void {
    this.release();
    if (this.body) this.body.error(error);
    else this.reject(error);
  }

  private release(): void {
    this.link.hangUp();
    this.signal?.removeEventListener('abort', this);
  }
}
