// The servers that `serve` is held against. Each prints its URL and stays up.

import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CHAPTER_ANSWER } from '../../../mock-provider/answer.ts';
import { callOf, startServer } from './processes.ts';
import { eventsOf, QUESTION } from './sockets.ts';

/** With `gapMs`, a bare server sends `body` event by event, one at each multiple of it. */
export type PeerServer = { kind: 'aimock' } | { kind: 'bare'; body: string; gapMs?: number };

export function startPeer(peer: PeerServer): Promise<URL> {
  return startServer(callOf(new URL(import.meta.url), peer));
}

export default async function servePeer(peer: PeerServer): Promise<never> {
  const url = await (peer.kind === 'bare' ? startBare(peer.body, peer.gapMs) : startAimock());
  process.stdout.write(`${url}\n`);
  return new Promise(() => {});
}

async function startBare(body: string, gapMs?: number): Promise<string> {
  const bytes = Buffer.from(body);
  const send = gapMs ? paced(body, gapMs) : (response: ServerResponse) => response.end(bytes);
  const server = createServer((request, response) => {
    request.resume().on('end', () => send(response.writeHead(200, { 'content-type': 'text/event-stream' })));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function paced(body: string, gapMs: number): (response: ServerResponse) => void {
  const events = eventsOf(body);
  return (response) => {
    const start = performance.now();
    const schedule = (index: number): unknown =>
      setTimeout(send, Math.ceil(start + (index + 1) * gapMs - performance.now()), index);
    function send(index: number): void {
      response.write(events[index]);
      if (index + 1 < events.length) schedule(index + 1);
      else response.end();
    }
    schedule(0);
  };
}

async function startAimock(): Promise<string> {
  const { LLMock } = await import('@copilotkit/aimock');
  // It cuts by characters. This size gives it no more chunks than we send, and it need keep no history.
  const chunkSize = Math.ceil(CHAPTER_ANSWER.length / CHAPTER_ANSWER.split(' ').length);
  const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize, journalMaxEntries: 1 });
  mock.onMessage(QUESTION, { content: CHAPTER_ANSWER });
  return mock.start();
}
