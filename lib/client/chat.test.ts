// What `createClient` sends, and the tool calls that it reads. Written out by hand, apart from the mock.

import { describe, expect, test } from 'vitest';
import { VirtualClock } from '../time/virtual-clock.ts';
import { createClient } from './client.ts';

const HELLO = [{ role: 'user', content: 'Hi' }];
const sse = (events) => new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
const refusing = (message) => () => Response.json({ error: { message } }, { status: 401 });

async function ask(options, chat = {}, respond = refusing('No.')) {
  const clock = new VirtualClock();
  const sent = [];
  const fetch = async (url, { headers, body }) => {
    sent.push({ url, headers, body: JSON.parse(body) });
    return respond();
  };
  const client = createClient(
    { baseURL: 'http://127.0.0.1:0/v1', apiKey: 'secret', fetch, ...options },
    clock,
  );
  return {
    outcome: await clock.run(client({ messages: HELLO, ...chat })),
    ...sent[0],
    requests: sent.length,
  };
}

describe('a request', () => {
  const cache_control = { type: 'ephemeral' };

  test.each([
    ['openai', 'messages'],
    ['responses', 'input'],
  ])('in %s has the messages as they are', async (dialect, key) => {
    const messages = [
      { role: 'developer', content: [{ type: 'text', text: 'Be brief.', cache_control }] },
      { role: 'user', name: 'ana', content: 'Tide?' },
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id: 'c', function: { name: 'tide', arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: 'c', content: '2 m' },
      { type: 'function_call_output', call_id: 'c', output: '2 m' },
    ];
    expect((await ask({ dialect }, { messages })).body[key]).toEqual(messages);
  });

  test("in anthropic keeps the system prompt's cache markers", async () => {
    const block = { type: 'text', text: 'Rules.', cache_control };
    const messages = [
      { role: 'system', content: [block] },
      { role: 'developer', content: 'Rules.', cache_control },
      ...HELLO,
    ];
    expect((await ask({ dialect: 'anthropic' }, { messages })).body).toMatchObject({
      system: [block, block],
      messages: HELLO,
    });
  });

  test("gains the client's body and headers, and the call's over them", async () => {
    const { body, headers } = await ask(
      {
        maxTokens: 9,
        body: { temperature: 1, seed: 4 },
        headers: { 'X-Team': 'a', Authorization: 'Token t' },
      },
      { body: { temperature: 0, max_completion_tokens: 50 }, headers: { 'x-team': 'b' } },
    );
    expect(body).toMatchObject({ temperature: 0, seed: 4, max_completion_tokens: 50, stream: true });
    expect(body).not.toHaveProperty('max_tokens');
    expect(headers).toEqual({ 'content-type': 'application/json', authorization: 'Token t', 'x-team': 'b' });
  });

  test("goes to Azure's versioned route", async () => {
    const base = 'http://127.0.0.1:0/openai/deployments/large';
    expect(await ask({ baseURL: `${base}/?api-version=2024-10-21` })).toMatchObject({
      url: `${base}/chat/completions?api-version=2024-10-21`,
      headers: { 'api-key': 'secret' },
    });
  });

  test.each([
    [{ body: { stream: false } }, 'body.stream: cannot be set here'],
    [{ body: { n: 2 } }, 'body.n: must be 1'],
    [{ headers: { 'x-key': 'hush\nhush' } }, 'must be one line'],
    [{ messages: [{ content: 'Hi' }] }, 'needs a role'],
  ])('with %j is refused', async (chat, message) => {
    const error = await ask({}, chat).catch((thrown) => thrown);
    expect(error.message).toContain(message);
    expect(error.message).not.toContain('hush');
  });

  test.each([
    [{ messages: [{ role: 'user', content: [{ type: 'text', text: 'x'.repeat(800) }] }] }, 0],
    [{ body: { tools: [{ description: 'x'.repeat(800) }] } }, 0],
    [{ body: { max_tokens: 200 } }, 0],
    [
      { messages: [{ role: 'user', content: [{ type: 'image_url', image_url: { url: 'x'.repeat(800) } }] }] },
      1,
    ],
  ])('is sized for the limiter by its text, tools and token limit: case %#', async (chat, requests) => {
    expect((await ask({ limiter: { tpm: 100 } }, chat)).requests).toBe(requests);
  });
});

test.each([
  ['x', 'The prompt exceeds the max.', 'The prompt exceeds the max.'],
  ['sk-1', 'Bad key: sk-1.', 'Bad key: [key].'],
  ['sk-(long+one', 'Got Bearer%20sk-(long+one', 'Got Bearer%20[key]'],
  ['x', 'Bad token gateway-pass', 'Bad token [key]'],
])('with the key %s, the error "%s" reads "%s"', async (apiKey, said, shown) => {
  const headers = { 'x-gateway-token': 'Bearer gateway-pass' };
  expect((await ask({ apiKey, headers }, {}, refusing(said))).outcome.cause.message).toBe(shown);
});

test('a sticky route knows a conversation by its opening, or by its name', async () => {
  const seen = [];
  const endpoint = (name) => ({
    baseURL: 'http://127.0.0.1:0',
    apiKey: 'dummy',
    fetch: async () => {
      seen.push(name);
      return sse([{ choices: [{ finish_reason: 'stop' }] }]);
    },
  });
  const chat = createClient({
    providers: { a: endpoint('a'), b: endpoint('b') },
    route: { to: ['a', 'b'], by: 'sticky' },
  });
  async function providersOf(make) {
    seen.length = 0;
    for (let index = 0; index < 20; index++) await chat(make({ role: 'user', content: `Question ${index}` }));
    return new Set(seen).size;
  }
  const system = { role: 'system', content: 'Be brief.' };
  expect(await providersOf((message) => ({ messages: [system, message] }))).toBe(2);
  expect(await providersOf((message) => ({ messages: [system, ...HELLO, message] }))).toBe(1);
  expect(await providersOf((message) => ({ messages: [message], conversation: 'ana' }))).toBe(1);
});

const halves = (json) => [json.slice(0, 4), json.slice(4)];
const chatCall = ({ id, name, arguments: json }) => ({ id, function: { name, arguments: json } });
const responseCall = ({ id, ...rest }) => ({ type: 'function_call', call_id: id, ...rest });
const FORMATS = {
  openai: {
    events: (calls) => [
      ...calls.flatMap((call, index) =>
        [
          chatCall({ ...call, arguments: '' }),
          ...halves(call.arguments).map((json) => ({ function: { arguments: json } })),
        ].map((part) => ({ choices: [{ delta: { tool_calls: [{ index, ...part }] } }] })),
      ),
      { choices: [{ delta: {}, finish_reason: 'tool_calls' }] },
    ],
    body: (calls) => ({
      choices: [{ message: { tool_calls: calls.map(chatCall) }, finish_reason: 'tool_calls' }],
    }),
  },
  anthropic: {
    events: (calls) => [
      ...calls.flatMap(({ id, name, arguments: json }, index) => [
        { type: 'content_block_start', index, content_block: { type: 'tool_use', id, name, input: {} } },
        ...halves(json).map((partial_json) => ({
          type: 'content_block_delta',
          index,
          delta: { partial_json },
        })),
      ]),
      { type: 'message_delta', delta: { stop_reason: 'tool_use' } },
    ],
    body: (calls) => ({
      type: 'message',
      content: calls.map(({ id, name, arguments: json }) => ({
        type: 'tool_use',
        id,
        name,
        input: JSON.parse(json),
      })),
      stop_reason: 'tool_use',
    }),
  },
  responses: {
    events: (calls) => [
      ...calls.flatMap((call, index) => [
        {
          type: 'response.output_item.added',
          output_index: index + 1,
          item: responseCall({ ...call, arguments: '' }),
        },
        ...halves(call.arguments).map((delta) => ({
          type: 'response.function_call_arguments.delta',
          output_index: index + 1,
          delta,
        })),
      ]),
      { type: 'response.completed', response: { output: calls.map(responseCall) } },
    ],
    body: (calls) => ({ status: 'completed', output: calls.map(responseCall) }),
  },
};

describe.each(Object.entries(FORMATS))('tool calls in %s', (dialect, { events, body }) => {
  const tide = { id: 'c1', name: 'tide', arguments: '{"port":"Suez"}' };
  const wind = { id: 'c2', name: 'wind', arguments: '{"knots":true}' };
  const options = { dialect, acceptEmpty: false, retry: {} };

  test('are in the outcome, streamed or not', async () => {
    const whole = { kind: 'complete', text: '', toolCalls: [tide, wind] };
    expect((await ask(options, {}, () => sse(events([tide, wind])))).outcome).toEqual(whole);
    expect(
      (await ask({ ...options, stream: false }, {}, () => Response.json(body([tide, wind])))).outcome,
    ).toEqual(whole);
  });

  test('may have no arguments', async () => {
    const { outcome } = await ask(options, {}, () => sse(events([{ ...tide, arguments: '' }])));
    expect(outcome).toMatchObject({ kind: 'complete', toolCalls: [{ arguments: '{}' }] });
  });

  test('that are cut are not complete, whatever the finish reason', async () => {
    const { outcome, requests } = await ask(options, {}, () =>
      sse(events([tide, { ...wind, arguments: '{"kno' }])),
    );
    expect([outcome, requests]).toEqual([{ kind: 'truncated', text: '', toolCalls: [tide] }, 1]);
  });
});

test.each([
  ['max_tokens', { port: 'Su' }, 50],
  ['tool_use', {}, 9],
])(
  'a call that was cut and closed is left out, with the reason %s',
  async (stop_reason, input, output_tokens) => {
    const content = [{ type: 'tool_use', id: 'c', name: 'tide', input }];
    const respond = () => Response.json({ type: 'message', content, stop_reason, usage: { output_tokens } });
    const { outcome } = await ask(
      { dialect: 'anthropic', stream: false, maxTokens: output_tokens },
      {},
      respond,
    );
    expect(outcome).toMatchObject({ kind: 'truncated', toolCalls: [] });
  },
);
