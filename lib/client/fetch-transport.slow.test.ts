// Responses written out by hand, so that nothing here depends on the mock's reading of the formats.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createClient } from './client.ts';

const TEXT = 'مدّ 🌊';
const STREAMS = {
  openai: [
    ': hello',
    'data: {"choices":[{"delta":{"role":"assistant","content":""}}],"usage":null}',
    'data:{"choices":[{"delta":{"content":"مدّ"}}]}',
    'id: 7\ndata: {"choices":\ndata: [{"delta":{"content":" 🌊"}}]}',
    'data: {"choices":[{"delta":{},"finish_reason":"stop"}]}',
    'data: {"choices":[],"usage":{"prompt_tokens":3,"completion_tokens":2}}',
    'data: [DONE]',
  ],
  anthropic: [
    'event: message_start\ndata: {"type":"message_start","message":{"usage":{"input_tokens":3,"output_tokens":1}}}',
    'event: ping\ndata: {"type":"ping"}',
    'event: content_block_delta\ndata: {"type":"content_block_delta","delta":{"type":"text_delta","text":"مدّ"}}',
    'event: novelty\ndata: {"type":"novelty"}',
    'event: content_block_delta\ndata: {"type":"content_block_delta",\ndata: "delta":{"type":"text_delta","text":" 🌊"}}',
    'event: message_delta\ndata: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":2}}',
    'event: message_stop\ndata: {"type":"message_stop"}',
  ],
};
const WHOLE = { kind: 'complete', text: TEXT, usage: { inputTokens: 3, outputTokens: 2 } };
const messages = [{ role: 'user', content: 'Hi' }];

function ask(options, fetch) {
  return createClient({ baseURL: 'http://127.0.0.1:0/v1', apiKey: 'secret-key', fetch, ...options })({
    messages,
  });
}
const read = (options, body, init) => ask(options, async () => new Response(body, init));
const framed = (events, lineEnd = '\n') =>
  Buffer.from(`${events.join('\n\n')}\n\n`.replaceAll('\n', lineEnd));
const lineEnds = fc.constantFrom('\n', '\r\n', '\r');

describe.each(Object.entries(STREAMS))('%s', (dialect, events) => {
  test('reads the same however the bytes are split, framed or marked', async () => {
    const cuts = fc.array(fc.nat(700), { size: 'medium' });
    await fc.assert(
      fc.asyncProperty(lineEnds, fc.constantFrom('', '\uFEFF'), cuts, async (lineEnd, mark, places) => {
        const bytes = Buffer.concat([Buffer.from(mark), framed(events, lineEnd)]);
        const starts = [0, ...places.sort((a, b) => a - b)];
        const pieces = starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
        expect(await read({ dialect }, ReadableStream.from(pieces))).toEqual(WHOLE);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test('a stream that ends at any byte is complete only once its finish reason has come', async () => {
    const bytes = framed(events);
    const finishedAt = framed(
      events.slice(0, events.findIndex((event) => event.includes('_reason')) + 1),
    ).length;
    for (let length = 0; length <= bytes.length; length++) {
      const { kind, text = '' } = await read({ dialect }, bytes.subarray(0, length));
      expect(kind === 'complete').toBe(length >= finishedAt);
      expect(TEXT.startsWith(text)).toBe(true);
    }
  });

  test('any response gives an outcome, and never a complete one', async () => {
    const json = fc.oneof(
      fc.json(),
      fc
        .dictionary(fc.constantFrom('choices', 'error', 'usage', 'type', 'delta', 'content'), fc.jsonValue())
        .map(JSON.stringify),
    );
    const body = fc.oneof(
      fc.uint8Array(),
      json,
      fc.array(json).map((list) => framed(list.map((each) => `data: ${each}`))),
    );
    await fc.assert(
      fc.asyncProperty(
        body,
        fc.constantFrom(200, 302, 429, 500),
        fc.boolean(),
        async (bytes, status, stream) => {
          expect((await read({ dialect, stream }, bytes, { status })).cause.type).toMatch(
            /^(status|malformed|unfinished)$/,
          );
        },
      ),
      { seed: 1, numRuns: 400 },
    );
  });

  test('ends at the end marker, and closes a response that was left open', async () => {
    let isClosed = false;
    const body = new ReadableStream({
      start: (controller) => controller.enqueue(framed(events, '\r')),
      cancel: () => {
        isClosed = true;
      },
    });
    expect([await read({ dialect }, body), isClosed]).toEqual([WHOLE, true]);
  });

  test("a proxy's page is an error, whatever its status", async () => {
    const page = (options, status) => read({ dialect, ...options }, '<html>Oops</html>', { status });
    expect((await page({}, 502)).cause).toEqual({ type: 'status', status: 502, message: 'HTTP 502' });
    expect((await page({}, 200)).cause.type).toBe('unfinished');
    expect((await page({ stream: false }, 200)).cause.type).toBe('malformed');
  });

  test('a key that is quoted back does not reach the outcome', async () => {
    const message = `${'x'.repeat(495)}secret-key`;
    const outcomes = [
      await read({ dialect }, JSON.stringify({ type: 'error', error: { message } }), { status: 401 }),
      await ask({ dialect }, () => Promise.reject(new TypeError(message))),
    ];
    for (const { cause } of outcomes) expect(cause.message).toMatch(/x\[key\]$/);
  });
});

test.each([
  ['openai', { error: { type: 'insufficient_quota', code: 'credit_balance_exhausted' } }, 'no-credit'],
  ['openai', { error: { type: 'rate_limit_error', code: 'slow_down' } }, 'status'],
  [
    'anthropic',
    {
      type: 'error',
      error: { type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } },
    },
    'no-credit',
  ],
  ['anthropic', { type: 'error', error: { type: 'rate_limit_error' } }, 'status'],
])('%s: a 429 with %j is %s', async (dialect, body, type) => {
  expect((await read({ dialect }, JSON.stringify(body), { status: 429 })).cause.type).toBe(type);
});

test('a filtered answer is not complete, and a server may answer a stream with one body', async () => {
  const body = JSON.stringify({ choices: [{ message: { content: 'A' }, finish_reason: 'content_filter' }] });
  expect(await read({}, body, { headers: { 'content-type': 'application/json' } })).toEqual({
    kind: 'partial',
    text: 'A',
    cause: { type: 'filtered' },
  });
});

test('an event without end is refused, not gathered for ever', async () => {
  const megabyte = Buffer.from(`data: ${'x'.repeat(2 ** 20)}\n`);
  const body = new ReadableStream({ pull: (controller) => controller.enqueue(megabyte) });
  expect((await read({}, body)).cause.type).toBe('malformed');
});

test.each([
  ['UND_ERR_HEADERS_TIMEOUT', { type: 'timeout', timer: 'runtime' }],
  ['ECONNREFUSED', { type: 'network', sent: false }],
  ['ECONNRESET', { type: 'network', sent: true }],
])('%s is %j', async (code, cause) => {
  expect(
    await ask({}, () => Promise.reject(new TypeError('fetch failed', { cause: { code } }))),
  ).toMatchObject({ cause });
});
