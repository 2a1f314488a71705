import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import type { Provider } from '../provider.ts';
import type { Headers, Sink } from './response-writer.ts';
import { LARGEST_BODY_BYTES, route } from './routes.ts';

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
    receive(request, (body) => respond(provider, request, response, body, lingerMs)),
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

/** Hands on the body once: undefined as soon as it is known to be over the limit. */
function receive(request: IncomingMessage, onBody: (body: string | undefined) => void): void {
  const pieces: Buffer[] = [];
  let size = 0;
  let isOverLimit = Number(request.headers['content-length']) > LARGEST_BODY_BYTES;
  if (isOverLimit) onBody(undefined);
  // What is over the limit is read and dropped, so that the sender gets to read the refusal.
  request.on('data', (piece: Buffer) => {
    if (isOverLimit) return;
    size += piece.length;
    isOverLimit = size > LARGEST_BODY_BYTES;
    if (isOverLimit) onBody(undefined);
    else pieces.push(piece);
  });
  request.on('end', () => {
    if (!isOverLimit) onBody(decoder.decode(Buffer.concat(pieces.splice(0))));
  });
}

function respond(
  provider: Provider,
  request: IncomingMessage,
  response: ServerResponse,
  body: string | undefined,
  lingerMs: number,
): void {
  const { method = 'GET', url: target = '/', headers } = request;
  const sink = new SocketSink(response, lingerMs);
  const exchange = route(
    provider,
    { method, target, header: (name) => headers[name]?.toString(), body },
    sink,
  );
  if (!exchange || exchange.closedAt !== undefined) return;
  // An answer that was ready at once has gone out in one piece; any other sends its headers now.
  if (response.headersSent) response.flushHeaders();
  response.on('close', () => exchange.leave());
}

class SocketSink implements Sink {
  constructor(
    private readonly response: ServerResponse,
    private readonly lingerMs: number,
  ) {}

  whole(status: number, headers: Headers, body: string): void {
    headers['content-length'] = String(Buffer.byteLength(body));
    this.response.writeHead(status, headers).end(body);
    this.dropIfUnread();
  }

  open(headers: Headers): void {
    this.response.writeHead(200, { ...headers, 'cache-control': 'no-cache' });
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
