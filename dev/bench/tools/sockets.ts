// A load generator on bare sockets. An HTTP client costs more than the servers do, and would hide their differences.

import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

export const QUESTION = 'What is a tide gauge?';
export const PATH = '/v1/chat/completions';
export const HEADERS = { authorization: 'Bearer mock-key', 'content-type': 'application/json' };
export const BODY = JSON.stringify({
  model: 'tidegauge',
  stream: true,
  messages: [{ role: 'user', content: QUESTION }],
});

const FIELDS = Object.entries({ host: '127.0.0.1', ...HEADERS, 'content-length': BODY.length });
const HEAD = FIELDS.map(([name, value]) => `${name}: ${value}\r\n`).join('');
const REQUEST = Buffer.from(`POST ${PATH} HTTP/1.1\r\n${HEAD}\r\n${BODY}`);
const END = 'data: [DONE]';
const REFUSAL = /HTTP\/1\.1 [^2].*/;

/** Each event of a stream, with the blank line that ends it. */
export function eventsOf(body: string): string[] {
  return body.split(/(?<=\n\n)/);
}

/** One kept-alive connection that streams one answer at a time. */
export class Line {
  private onText: ((text: string) => void) | undefined;
  private fail: ((error: Error) => void) | undefined;

  constructor(private readonly socket: Socket) {
    socket.on('data', (bytes) => this.onText?.(bytes.toString('latin1')));
    socket.on('error', (error) => this.fail?.(error));
    socket.on('end', () => this.fail?.(new Error('The server closed a connection.')));
  }

  ask(onText?: (text: string) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      let tail = '';
      this.fail = reject;
      this.onText = (text) => {
        onText?.(text);
        const refusal = REFUSAL.exec(text);
        if (refusal) reject(new Error(`The server answered ${refusal[0]}`));
        const seen = tail + text;
        if (seen.includes(END)) resolve();
        tail = seen.slice(1 - END.length);
      };
      this.socket.write(REQUEST);
    });
  }
}

/** Opens that many lines, gives each to `use`, and closes them all. */
export async function onLines(
  { hostname: host, port }: URL,
  count: number,
  use: (line: Line, index: number) => Promise<void>,
): Promise<void> {
  const sockets = Array.from({ length: count }, () => connect({ host, port: Number(port), noDelay: true }));
  try {
    await Promise.all(sockets.map((socket) => once(socket, 'connect')));
    await Promise.all(sockets.map((socket, index) => use(new Line(socket), index)));
  } finally {
    for (const socket of sockets) socket.destroy();
  }
}
