import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { connect } from 'node:net';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from '../../lib/client/client.ts';
import { check } from '../../lib/input/check.ts';
import { Streams } from '../../lib/time/random.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import { Ledger } from '../ledger.ts';
import { Provider } from '../provider.ts';
import { Script } from '../script.ts';
import { providerSettings } from '../settings.ts';
import { LARGEST_BODY_BYTES } from '../transports/routes.ts';
import { listen } from './listen.ts';

/** The server's end of every connection. */
let sockets = [];
beforeEach(() => {
  sockets = [];
  const note = ({ socket }) => sockets.push(socket);
  subscribe('net.server.socket', note);
  return () => unsubscribe('net.server.socket', note);
});
const eventually = (assertion) => vi.waitFor(assertion, { timeout: 30_000, interval: 5 });
const allClosed = (count) =>
  eventually(() => expect(sockets.map(({ destroyed }) => destroyed)).toEqual(Array(count).fill(true)));

async function serve(settings, { outputTokens, lingerMs } = {}) {
  const clock = new RealClock();
  const scriptWithId = (id) => new Script(id, 1, outputTokens, new Ledger());
  const provider = new Provider(check(providerSettings, settings), clock, Streams.fromSeed(1), {
    scriptWithId,
  });
  const { url, close } = await listen(provider, 0, '127.0.0.1', lingerMs);
  onTestFinished(async () => {
    await close();
    clock.close();
  });
  const send = (text) => {
    const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
    onTestFinished(() => socket.destroy());
    socket.write(text);
    return socket;
  };
  return { url, provider, clock, send };
}
const HEAD = 'POST /v1/chat/completions HTTP/1.1\r\nhost: mock\r\nx-api-key: key\r\n';
const messages = [{ role: 'user', content: 'Hi' }];

test.each([
  ['a stall', { faults: [{ stream: 'stall', after: 1 }] }],
  ['keep-alives', { afterDisconnect: 'stop', faults: [{ pause: '1m', after: 1, keepAlive: '1ms' }] }],
  ['a long answer', { afterDisconnect: 'stop', tokenDelay: '1m', firstTokenDelay: '1m' }],
])('streams abandoned during %s leave no slot, timer or socket', async (_, settings) => {
  const { send, provider, clock } = await serve({ tokenDelay: '1ms', ...settings });
  const readers = Array.from({ length: 50 }, () => send('GET /v1/chat HTTP/1.1\r\nhost: mock\r\n\r\n'));
  await Promise.all(readers.map((reader) => once(reader, 'data')));
  expect(provider.inflight).toBe(50);
  for (const reader of readers) reader.destroy();
  await allClosed(50);
  await eventually(() => expect([provider.inflight, clock.pendingTimers]).toEqual([0, 0]));
});

test.each(['0ms', '0.001ms'])(
  'at %s a token, a reader that never reads holds no slot, and then loses its socket',
  async (tokenDelay) => {
    // More than the kernel's buffers take.
    const { send, provider } = await serve({ tokenDelay }, { outputTokens: 100_000, lingerMs: 100 });
    const body = JSON.stringify({ stream: true, messages: [{ role: 'user', content: '[script 0]' }] });
    send(`${HEAD}content-length: ${body.length}\r\n\r\n${body}`).pause();
    await allClosed(1);
    expect(provider.report()).toMatchObject({ billed_tokens: 100_001, inflight: 0 });
  },
);

test('a body from a file with a byte order mark is read', async () => {
  const { url } = await serve({ tokenDelay: '0ms' });
  const init = {
    method: 'POST',
    headers: { 'x-api-key': 'key' },
    body: `\uFEFF${JSON.stringify({ messages })}`,
  };
  expect((await fetch(`${url}/v1/chat/completions`, init)).status).toBe(200);
});

test('an upload that is broken off is not a request', async () => {
  const { send, provider } = await serve({});
  send(`${HEAD}content-length: 100\r\n\r\n{"mess`).end().resume();
  await allClosed(1);
  expect(provider.ledger.requests).toBe(0);
});

test.each([
  ['announced', `content-length: ${LARGEST_BODY_BYTES + 1}\r\n\r\n`],
  ['in chunks', `transfer-encoding: chunked\r\n\r\nffffff\r\n${' '.repeat(LARGEST_BODY_BYTES + 1)}`],
])('a body over the limit, %s, gets 413 before it ends', async (_, rest) => {
  const { send } = await serve({});
  expect(String(await once(send(HEAD + rest), 'data'))).toMatch(/^HTTP\/1.1 413/);
});

test('our client closes its socket when it gives up', async () => {
  const { url } = await serve({ tokenDelay: '0ms', faults: [{ stream: 'stall' }] });
  const controller = new AbortController();
  await createClient({ baseURL: `${url}/v1`, apiKey: 'key' })({
    messages,
    signal: controller.signal,
    onText: () => controller.abort(),
  });
  await eventually(() => expect(sockets[0].destroyed).toBe(true));
});

test('our client uses its connections again', async () => {
  const { url } = await serve({ tokenDelay: '1ms' });
  const chat = createClient({ baseURL: `${url}/v1`, apiKey: 'key' });
  for (let call = 0; call < 8; call++) expect((await chat({ messages })).kind).toBe('complete');
  expect(sockets.length).toBeLessThanOrEqual(2);
});

test('a queued stream gets its headers when its turn comes, before any token', async () => {
  const { send, provider, clock } = await serve({ like: 'vllm', concurrency: 1, firstTokenDelay: '10m' });
  const ask = () => send('GET /v1/chat HTTP/1.1\r\nhost: mock\r\n\r\n');
  const first = ask();
  await once(first, 'data');
  const [second, third] = [ask(), ask()];
  const headers = once(second, 'data');
  await eventually(() => expect(provider.queued).toBe(2));
  third.destroy();
  await eventually(() => expect(provider.queued).toBe(1));
  expect(second.bytesRead).toBe(0);
  first.destroy();
  expect(String(await headers)).toMatch(/^HTTP\/1.1 200/);
  second.destroy();
  await eventually(() => expect([provider.inflight, clock.pendingTimers]).toEqual([0, 0]));
});
