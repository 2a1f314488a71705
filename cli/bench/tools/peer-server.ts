// The servers that `serve` is held against. Each prints its URL and stays up.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CHAPTER_ANSWER } from '../../../mock-provider/answer.ts';
import { print } from '../../output.ts';
import { QUESTION } from './sockets.ts';

export type Peer = { kind: 'aimock' } | { kind: 'bare'; body: string };

export default async function servePeer(peer: Peer): Promise<never> {
  print(await (peer.kind === 'bare' ? startBare(peer.body) : startAimock()));
  return new Promise(() => {});
}

async function startBare(body: string): Promise<string> {
  const bytes = Buffer.from(body);
  const server = createServer((request, response) => {
    request
      .resume()
      .on('end', () => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(bytes));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function startAimock(): Promise<string> {
  const { LLMock } = await import('@copilotkit/aimock');
  // It cuts by characters. This size gives it no more chunks than we send, and it need keep no history.
  const chunkSize = Math.ceil(CHAPTER_ANSWER.length / CHAPTER_ANSWER.split(' ').length);
  const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize, journalMaxEntries: 1 });
  mock.onMessage(QUESTION, { content: CHAPTER_ANSWER });
  return mock.start();
}
