// What goes over the wire, read with a bare fetch on both byte transports.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ANSWER, FIVE_WORDS, onStage } from '../testing/stage.ts';
import { LARGEST_BODY_BYTES } from './routes.ts';

const OPENAI = '/v1/chat/completions';
const ANTHROPIC = '/v1/messages';
const BODY = { model: 'any', max_tokens: 100, messages: [{ role: 'user', content: 'What is it?' }] };

const events = (text) =>
  [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => (data === '[DONE]' ? data : JSON.parse(data)));
const words = (text) =>
  events(text)
    .map((event) => event.choices?.[0]?.delta.content ?? '')
    .join('');

describe.each(['memory', 'http'])('%s', (transport) => {
  const it = (name, settings, play) =>
    test(name, () =>
      onStage({ transport }, settings, (stage) => {
        const get = (path, init) => stage.fetch(stage.url + path, init);
        const post = (path, body = BODY, headers = { authorization: 'Bearer key' }) =>
          get(path, {
            method: 'POST',
            headers,
            body: typeof body === 'string' ? body : JSON.stringify(body),
          });
        return play({ ...stage, get, post });
      }),
    );

  it('an OpenAI stream has the role, the words, the finish, usage if asked, and the end marker', {}, async ({
    post,
  }) => {
    const request = { ...BODY, stream: true, max_completion_tokens: 1 };
    const response = await post(OPENAI, { ...request, stream_options: { include_usage: true } });
    expect(response.headers.get('content-type')).toMatch('text/event-stream');
    const chunk = (delta, finish_reason = null) => ({
      object: 'chat.completion.chunk',
      model: 'any',
      choices: [{ index: 0, delta, finish_reason }],
      usage: null,
    });
    expect(events(await response.text())).toMatchObject([
      chunk({ role: 'assistant', content: '' }),
      chunk({ content: 'A' }),
      chunk({}, 'length'),
      { choices: [], usage: { prompt_tokens: 3, completion_tokens: 1, total_tokens: 4 } },
      '[DONE]',
    ]);
    expect(await (await post(OPENAI, request)).text()).not.toMatch('usage');
  });

  it('an Anthropic stream names each event twice', {}, async ({ post }) => {
    const text = await (await post(ANTHROPIC, { ...BODY, stream: true, max_tokens: 1 })).text();
    const names = [
      'message_start',
      'content_block_start',
      'content_block_delta',
      'content_block_stop',
      'message_delta',
      'message_stop',
    ];
    expect(text.match(/(?<=^event: ).*/gm)).toEqual(names);
    expect(events(text).map(({ type }) => type)).toEqual(names);
  });

  it('each dialect has its own headers and error bodies', {
    limits: { rpm: 1, tpm: 1000, window: 'sliding' },
  }, async ({ post }) => {
    await (await post(OPENAI)).text();
    const [openai, anthropic] = [await post(OPENAI), await post(ANTHROPIC)];
    expect(Object.fromEntries(openai.headers)).toMatchObject({
      'retry-after': '1',
      'x-request-id': 'req_2',
      'x-ratelimit-limit-requests': '1',
      'x-ratelimit-remaining-requests': '0',
      'x-ratelimit-remaining-tokens': '984',
      'x-ratelimit-reset-tokens': expect.stringMatching(/^\d\d(\.\d+)?s$/),
    });
    expect(await openai.json()).toEqual({
      error: { message: expect.any(String), type: 'requests', param: null, code: 'rate_limit_exceeded' },
    });
    expect(Object.fromEntries(anthropic.headers)).toMatchObject({
      'request-id': 'req_3',
      'anthropic-ratelimit-tokens-remaining': '984',
      'anthropic-ratelimit-requests-reset': expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/),
    });
    expect(await anthropic.json()).toEqual({
      type: 'error',
      error: { type: 'rate_limit_error', message: expect.any(String) },
      request_id: 'req_3',
    });
  });

  it('a replay says so', {}, async ({ post }) => {
    const send = async () =>
      (await post(OPENAI, BODY, { 'x-api-key': 'key', 'idempotency-key': 'k' })).headers.get(
        'idempotent-replayed',
      );
    expect([await send(), await send()]).toEqual([null, 'true']);
  });

  it('takes only its own key if it has one, and never quotes either', { apiKey: 'right' }, async ({
    post,
  }) => {
    const tried = [
      {},
      { authorization: 'Bearer wrong' },
      { authorization: 'Bearer right' },
      { 'x-api-key': 'right' },
    ];
    const responses = await Promise.all(tried.map((headers) => post(ANTHROPIC, BODY, headers)));
    expect(responses.map(({ status }) => status)).toEqual([401, 401, 200, 200]);
    expect(await responses[1].text()).not.toMatch(/right|wrong/);
  });

  it('refuses what it cannot take, in the shape of the dialect, unbilled', {}, async ({
    get,
    post,
    provider,
  }) => {
    const refusal = async (sent) => {
      const response = await sent;
      const { type, error } = await response.json();
      return `${response.status} ${type ? 'anthropic' : 'openai'} ${error.type}: ${error.message}`;
    };
    const longKey = { 'x-api-key': 'key', 'idempotency-key': 'k'.repeat(256) };
    for (const [sent, expected] of [
      [() => post(OPENAI, '{"messages":'), '400 openai invalid_request_error: The body is not JSON'],
      [
        () => post(OPENAI, { ...BODY, messages: [] }),
        '400 openai invalid_request_error: messages: must not be empty',
      ],
      [() => post(OPENAI, { messages: Array(10_001).fill(0) }), 'messages: must have at most 10,000 entries'],
      [
        () => post(OPENAI, BODY, longKey),
        '400 openai invalid_request_error: An idempotency key has at most 255',
      ],
      [
        () => post(ANTHROPIC, { messages: BODY.messages }),
        '400 anthropic invalid_request_error: max_tokens: is missing',
      ],
      [() => post(ANTHROPIC, ' '.repeat(LARGEST_BODY_BYTES + 1)), '413 anthropic request_too_large'],
      [() => post('/v1/sonnets'), '404 openai invalid_request_error: No such route'],
      [
        () => post('/v1/v1/messages', BODY, { 'anthropic-version': '2023-06-01' }),
        '404 anthropic not_found_error',
      ],
      [() => get(OPENAI), '405 openai'],
      [() => get('/v1/chat?cut=5&how=clsoe'), 'Did you mean "close"?'],
    ]) {
      expect(await refusal(sent())).toMatch(expected);
    }
    expect(provider.ledger.billed).toBe(0);
  });

  it('counts the text of a message in parts', {}, async ({ post }) => {
    const content = [{ type: 'image_url' }, { type: 'text', text: 'And it?' }];
    const response = await post(OPENAI, { messages: [{ role: 'user', content }] });
    expect((await response.json()).usage.prompt_tokens).toBe(2);
  });

  it('any body gets an answer, or a 400 with a short reason', { tokenDelay: '0ms' }, async ({ post }) => {
    const message = fc.record({
      role: fc.oneof(fc.constant('user'), fc.jsonValue()),
      content: fc.jsonValue(),
    });
    const keys = fc.constantFrom(
      'model',
      'messages',
      'system',
      'stream',
      'stream_options',
      'max_tokens',
      '__proto__',
    );
    const changes = fc.dictionary(keys, fc.oneof(fc.jsonValue(), fc.array(message)), { maxKeys: 2 });
    const bodies = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      changes.map((change) => JSON.stringify({ ...BODY, ...change })),
    );
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(OPENAI, ANTHROPIC), bodies, async (path, body) => {
        const response = await post(path, body);
        const text = await response.text();
        if (response.status !== 200)
          expect(`${response.status} ${JSON.parse(text).error.message}`).toMatch(/^400 .{10,800}$/s);
      }),
      { seed: 1, numRuns: transport === 'http' ? 100 : 1000 },
    );
  });

  describe("the chapter's URLs", () => {
    it('/v1/chat streams a word a chunk, for any method and no key', { apiKey: 'key' }, async ({ get }) => {
      for (const method of ['GET', 'POST']) {
        const text = await (await get('/v1/chat', { method })).text();
        expect([words(text), events(text).length]).toEqual([ANSWER, 15]);
        expect(events(text).slice(-2)).toMatchObject([{ choices: [{ finish_reason: 'stop' }] }, '[DONE]']);
      }
    });

    it('max_tokens and a clean cut give the same words, but only one a finish reason', {}, async ({
      get,
    }) => {
      const [cut, closed] = await Promise.all(
        ['max_tokens=5', 'cut=5&how=close'].map(async (query) => (await get(`/v1/chat?${query}`)).text()),
      );
      expect([words(cut), words(closed)]).toEqual([FIVE_WORDS, FIVE_WORDS]);
      expect(cut).toMatch('"length"');
      expect(events(closed)).toHaveLength(5);
    });

    it('cut resets, after its delay', {}, async ({ get, clock }) => {
      await expect((await get('/v1/chat?cut=5&delay=20')).text()).rejects.toMatchObject({
        name: 'TypeError',
        message: 'terminated',
        cause: { code: 'UND_ERR_SOCKET' },
      });
      expect(clock.now()).toBeGreaterThanOrEqual(100);
    });

    it('/401 refuses, /hang never answers, and /ledger counts both', {}, async ({
      get,
      until,
      exchanges,
    }) => {
      expect((await get('/401')).status).toBe(401);
      const controller = new AbortController();
      const hung = get('/hang', { signal: controller.signal });
      await until(() => exchanges.length === 2);
      expect(await (await get('/ledger')).json()).toEqual({
        requests: 2,
        rejected: 0,
        billed: 0,
        billed_tokens: 0,
        inflight: 0,
      });
      controller.abort();
      await expect(hung).rejects.toMatchObject({ name: 'AbortError' });
    });
  });
});

test.each([
  ['direct', { connection: 'hang' }, 300_000],
  ['memory', { connection: 'hang' }, 300_000],
  ['direct', { stream: 'stall', after: 5 }, 300_005],
  ['memory', { stream: 'stall', after: 5 }, 300_005],
])("%s assumes that Node's fetch gives up on %j at %d ms", (transport, fault, ms) =>
  onStage({ transport }, { faults: [fault] }, async ({ client, clock }) => {
    expect([(await client()()).cause, clock.now()]).toEqual([{ type: 'timeout', timer: 'runtime' }, ms]);
  }),
);
