import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import type { Provider } from '../provider.ts';
import type { Headers, Sink } from '../transports/response-writer.ts';
import { LARGEST_BODY_BYTES, route, type WireRequest } from '../transports/routes.ts';

/** A herd connects all at once, and a full backlog would add the kernel's one-second retry to it. */
const BACKLOG = 4096;
/** How long a connection may sit idle after its answer is written, whether or not the client has read it. */
const LINGER_MS = 60_000;
const decoder = new TextDecoder();

export interface Listening {
  /** Such as `http://127.0.0.1:8787`. */
  url: string;
  /** Stops listening and drops every connection. */
  close(): Promise<void>;
}

export async function listen(
  provider: Provider,
  port = 0,
  host = '127.0.0.1',
  lingerMs = LINGER_MS,
): Promise<Listening> {
  // Node would take this to mean every address.
  if (host === '') throw new InputError('The host is empty. Name an address, such as 127.0.0.1.');
  const server = createServer({ keepAliveTimeout: lingerMs }, (request, response) =>
    new SocketCall(provider, request, response, lingerMs).receive(),
  );
  try {
    await once(server.listen({ port, host, backlog: BACKLOG }), 'listening');
  } catch (error) {
    const isBusy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new InputError(
      isBusy
        ? `Port ${port} on ${host} is already in use. Choose another, or 0 for any free port.`
        : `Cannot listen on ${host} port ${port}: ${messageOf(error)}`,
    );
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** One request on a socket: what `route` reads, and where it writes. */
class SocketCall implements WireRequest, Sink {
  readonly method: string;
  readonly target: string;
  body: string | undefined;
  private isRouted = false;

  constructor(
    private readonly provider: Provider,
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    private readonly lingerMs: number,
  ) {
    this.method = request.method ?? 'GET';
    this.target = request.url ?? '/';
  }

  header(name: string): string | undefined {
    return this.request.headers[name]?.toString();
  }

  receive(): void {
    const pieces: Buffer[] = [];
    let size = 0;
    let isOverLimit = Number(this.header('content-length')) > LARGEST_BODY_BYTES;
    if (isOverLimit) this.respond();
    // What is over the limit is read and dropped, so that the sender gets to read the refusal.
    this.request.on('data', (piece: Buffer) => {
      if (isOverLimit) return;
      size += piece.length;
      isOverLimit = size > LARGEST_BODY_BYTES;
      if (isOverLimit) this.respond();
      else pieces.push(piece);
    });
    this.request.on('end', () => {
      if (isOverLimit) return;
      this.body = decoder.decode(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
      pieces.length = 0;
      this.respond();
    });
  }

  private respond(): void {
    const { response } = this;
    const exchange = route(this.provider, this, this);
    this.body = undefined;
    if (!exchange || exchange.closedAt !== undefined) return;
    // An answer that was ready at once has gone out in one piece; any other sends its headers now.
    if (response.headersSent) response.flushHeaders();
    this.isRouted = true;
    response.on('close', () => exchange.leave());
  }

  whole(status: number, headers: Headers, body: string): void {
    headers['content-length'] = String(Buffer.byteLength(body));
    this.response.writeHead(status, headers).end(body);
    this.dropIfUnread();
  }

  open(headers: Headers): void {
    this.response.writeHead(200, { ...headers, 'cache-control': 'no-cache' });
    // A request that waited in the queue gets its headers when its turn comes.
    if (this.isRouted) this.response.flushHeaders();
  }

  write(piece: string | Uint8Array): void {
    this.response.write(piece);
  }

  end(): void {
    this.response.end();
    this.dropIfUnread();
  }

  reset(last: string): void {
    if (last !== '') this.response.write(last);
    this.response.destroy();
  }

  /** Node's own idle timer starts only once the socket has taken everything, which a reader can prevent. */
  private dropIfUnread(): void {
    if (this.response.writableLength > 0) this.response.setTimeout(this.lingerMs);
  }
}
