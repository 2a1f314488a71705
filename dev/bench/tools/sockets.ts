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

const REQUEST = Buffer.from(
  [
    `POST ${PATH} HTTP/1.1`,
    ...Object.entries({ host: '127.0.0.1', ...HEADERS, 'content-length': BODY.length }).map(
      ([name, value]) => `${name}: ${value}`,
    ),
    '',
    BODY,
  ].join('\r\n'),
);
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

  private constructor(private readonly socket: Socket) {
    socket.on('data', (bytes) => this.onText?.(bytes.toString('latin1')));
    socket.on('error', (error) => this.fail?.(error));
    socket.on('end', () => this.fail?.(new Error('The server closed a connection.')));
  }

  static async open({ hostname, port }: URL): Promise<Line> {
    const socket = connect({ host: hostname, port: Number(port), noDelay: true });
    await once(socket, 'connect');
    return new Line(socket);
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

  close(): void {
    this.socket.destroy();
  }
}

/** Opens that many lines, gives each to `use`, and closes them all. */
export async function onLines(
  url: URL,
  count: number,
  use: (line: Line, index: number) => Promise<void>,
): Promise<void> {
  const lines = await Promise.all(Array.from({ length: count }, () => Line.open(url)));
  await Promise.all(lines.map(use)).finally(() => {
    for (const line of lines) line.close();
  });
}
