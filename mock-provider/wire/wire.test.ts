// What the three dialects say and bill, read by our client and by a bare fetch.

import { describe, expect, test } from 'vitest';
import { nameCause } from '../../lib/client/outcome.ts';
import { assistant, CHAT, MESSAGES, posting, RESPONSES, user } from '../testing/posting.ts';
import { ANSWER, onStage } from '../testing/stage.ts';
import { fingerprint } from './fingerprint.ts';

const verdict = ({ kind, cause }) => (cause ? nameCause(cause) : kind);

describe.each(['openai', 'anthropic', 'responses'])('%s', (dialect) => {
  const staged = (settings, play) => onStage({ transport: 'memory', dialect }, settings, play);
  const overload = dialect === 'anthropic' ? '529' : '503';
  const failed = dialect === 'responses' ? '500' : 'unfinished';

  test.each([
    [{ stream: 'close' }, 'unfinished', 'network'],
    [{ stream: 'done' }, 'unfinished', 'network'],
    [{ stream: 'reset' }, 'network', 'network'],
    [{ stream: 'garble' }, 'malformed', 'network'],
    [{ stream: 'stall' }, 'timeout:runtime', 'timeout:runtime'],
    [{ stream: 'error' }, overload, overload],
    [{ stream: 'error', as: 429 }, '429', '429'],
    [{ stream: 'error', as: 400 }, '400', '400'],
    [{ stream: 'error', as: 504 }, '504', '504'],
    [{ stream: 'finish-error' }, failed, failed],
    [{ stream: 'abort' }, 'unfinished', 'unfinished'],
    [{ stream: 'filter' }, 'filtered', 'filtered'],
    [{ stream: 'refusal' }, 'filtered', 'filtered'],
    [{ stream: 'empty' }, 'empty', 'empty'],
    [{ stream: 'linger' }, 'complete', 'complete'],
    [{ status: 429, quota: 'project_spend_limit_exceeded' }, 'no-credit', 'no-credit'],
    [{ status: 400, quota: true }, 'no-credit', 'no-credit'],
  ])('%j is %s streamed and %s blocking', (fault, ...expected) =>
    staged({ faults: [fault] }, async ({ client }) => {
      const ask = async (stream) => verdict(await client({ stream, acceptEmpty: false })());
      expect([await ask(true), await ask(false)]).toEqual(expected);
    }),
  );

  test('is read whole in parts, in pieces and with another line ending, and cut at its limit', () =>
    staged({ contentParts: true, splitBytes: 7, lineEnding: 'crlf' }, async ({ client }) => {
      const usage = { inputTokens: 20, outputTokens: 13 };
      expect(await client()()).toEqual({ kind: 'complete', text: ANSWER, usage });
      expect(await client({ stream: false, maxTokens: 2 })()).toMatchObject({
        kind: 'truncated',
        text: 'A tide',
      });
    }));

  test('a wait in the body and x-should-retry reach the client', () => {
    const faults = [{ status: 503, retryAfter: '7s', shouldRetry: false }];
    return staged({ retryAfterFormat: 'body', faults }, async ({ client }) => {
      expect((await client()()).cause).toMatchObject({ retryAfterMs: 7000, shouldRetry: false });
    });
  });

  test.each([undefined, 'openai', 'anthropic', 'azure'])(
    'like %s, a request too large is sent once',
    (like) =>
      staged({ like, limits: { inputTpm: 1000 } }, async ({ client, script, provider }) => {
        const { cause } = await client({ retry: { on: 'all' } })({ job: script(1001) });
        expect([cause.status, provider.ledger.requests]).toEqual([429, 1]);
      }),
  );

  test('reports what was read from the cache', () =>
    staged({ cache: {} }, async ({ client, script }) => {
      const job = script(4096);
      const [cold, warm] = [await client()({ job }), await client()({ job })];
      expect(cold.usage).toEqual({ inputTokens: 4096, outputTokens: 13 });
      expect(warm.usage).toEqual({ inputTokens: 4096, outputTokens: 13, cachedTokens: 4096 });
    }));
});

test('input and output limits have their own headers', () =>
  posting({ limits: { inputTpm: 1000, outputTpm: 500, window: 'sliding' } }, async ({ post }) => {
    const headersOf = async (path) =>
      Object.fromEntries((await post(path, { messages: [user('Tide')] })).headers);
    expect(await headersOf(MESSAGES)).toMatchObject({
      'anthropic-ratelimit-input-tokens-remaining': '999',
      'anthropic-ratelimit-output-tokens-remaining': '487',
      'anthropic-ratelimit-output-tokens-limit': '500',
    });
    expect(await headersOf(CHAT)).toMatchObject({ 'x-ratelimit-remaining-input-tokens': '998' });
  }));

test.each([
  [CHAT, { model: undefined, messages: [user('Hi')] }, 'model: is missing'],
  [CHAT, { messages: [{ role: 'human', content: 'Hi' }] }, 'messages[0].role'],
  [CHAT, { messages: [user('Hi')], stream_options: {} }, 'stream_options'],
  [MESSAGES, { messages: [{ role: 'tool', content: 'Hi' }] }, 'messages[0].role'],
  [MESSAGES, { messages: [user('Hi')], temperature: 0 }, 'temperature'],
  [RESPONSES, { input: [{ role: 'tool', content: 'Hi' }] }, 'input[0].role'],
  [RESPONSES, { input: 'Hi', max_output_tokens: 15 }, 'at least 16'],
  [
    CHAT,
    { messages: [user('Hi'), { role: 'tool', tool_call_id: 'a', content: '' }] },
    'messages[1]: is the result',
  ],
  [MESSAGES, { messages: [user([{ type: 'tool_result', tool_use_id: 'a' }])] }, 'messages[0]: is the result'],
  [
    RESPONSES,
    { input: [{ type: 'function_call_output', call_id: 'a', output: '' }] },
    'input[0]: is the result',
  ],
  ['/v1/embeddings', { input: ['Hi', 'x'.repeat(32_769)] }, 'input[1]: is over'],
  ['/v1/embeddings', { input: Array(40).fill('x'.repeat(32_000)), dimensions: 1 }, '300000 tokens in all'],
])('%s refuses %j only under like', async (path, body, message) => {
  expect(await posting({}, async ({ post }) => (await post(path, body)).status)).toBe(200);
  await posting({ like: 'openai' }, async ({ post }) => {
    const response = await post(path, body);
    expect([response.status, (await response.json()).error.message]).toEqual([
      400,
      expect.stringContaining(message),
    ]);
  });
});

test('a route that the mock lacks is named, with those that it has', () =>
  posting({}, async ({ post, provider }) => {
    const heard = [];
    provider.hooks.onUnknownRoute = (message) => heard.push(message);
    const response = await post('/v1/sonnets?key=secret', {});
    expect([response.status, (await response.json()).error.message]).toEqual([404, ...heard]);
    expect(heard[0]).toMatch(/POST \/v1\/sonnets\. There are: .*\/v1\/responses/);
  }));

describe('the bill', () => {
  const text = 'x'.repeat(399);
  const tool = { type: 'function', function: { name: 'tide' } };
  const call = { role: 'assistant', tool_calls: [{ function: { name: '', arguments: text } }] };

  test.each([
    ['only the message', CHAT, (own) => ({ messages: [own] }), 1000],
    ['half of it', CHAT, (own) => ({ messages: [user(own.content.slice(0, -2000))] }), 500],
    ['a system prompt', MESSAGES, (own) => ({ system: text, messages: [own] }), 1100],
    ['instructions', RESPONSES, (own) => ({ instructions: text, input: [own] }), 1100],
    ['a definition', CHAT, (own) => ({ tools: [tool], messages: [own] }), 1013],
    [
      'a call and its result',
      CHAT,
      (own) => ({ messages: [own, call, { role: 'tool', content: text }] }),
      1200,
    ],
    [
      'a result in parts',
      MESSAGES,
      (own) => ({ messages: [own, user([{ type: 'tool_result', content: [{ type: 'text', text }] }])] }),
      1100,
    ],
    [
      'an output',
      RESPONSES,
      (own) => ({ input: [own, { type: 'function_call_output', output: text }] }),
      1100,
    ],
  ])('for %s', (_name, path, bodyWith, tokens) =>
    posting({}, async ({ post, script, promptOf }) => {
      const job = script(1000);
      await post(path, bodyWith(promptOf(job)));
      expect(job.ledger.inputTokens).toBe(tokens);
    }),
  );

  test('a resent history belongs to its latest step, and only the same turn again is a retry', () =>
    posting({}, async ({ post, script, promptOf }) => {
      const [first, second] = [script(), script()];
      const history = [promptOf(first), assistant(ANSWER), promptOf(second)];
      await post(CHAT, { messages: history });
      history.push(assistant(ANSWER), user('And then?'));
      await post(CHAT, { messages: history });
      expect([first.requests, second.requests, second.ledger.mostRetries]).toEqual([0, 2, 0]);
      await post(CHAT, { messages: history });
      expect(second.ledger.mostRetries).toBe(1);
    }));
});

describe('tools', () => {
  const tools = ['ebb', 'flow'].map((name) => ({ type: 'function', function: { name } }));

  test.each([
    [undefined, 'stop'],
    ['required', 'ebb'],
    [{ type: 'function', function: { name: 'flow' } }, 'flow'],
    [{ type: 'function', function: { name: 'other' } }, 'tool_choice'],
  ])('tool_choice %j gives %s', (tool_choice, expected) =>
    posting({}, async ({ post }) => {
      const { choices, error } = await (
        await post(CHAT, { messages: [user('Hi')], tools, tool_choice })
      ).json();
      expect(
        error?.message ?? choices[0].message.tool_calls?.[0].function.name ?? choices[0].finish_reason,
      ).toMatch(expected);
    }),
  );

  test('a call that is cut short is not JSON', () =>
    posting({}, async ({ post }) => {
      const response = await post(CHAT, {
        messages: [user('Hi')],
        tools,
        tool_choice: 'required',
        max_tokens: 3,
      });
      const [{ message, finish_reason }] = (await response.json()).choices;
      expect([finish_reason, message.tool_calls[0].function.arguments]).toEqual(['length', '{']);
    }));

  test('a definition that is nested without end is refused', () =>
    posting({}, async ({ post }) => {
      const deep = '['.repeat(100_000) + ']'.repeat(100_000);
      expect((await post(RESPONSES, `{"input":"Hi","tools":[{"parameters":${deep}}]}`)).status).toBe(400);
    }));
});

test('bodies that differ little have different fingerprints', () => {
  const bodies = Array.from({ length: 20_000 }, (_, index) => `{"content":"[script ${index}] sea sea"}`);
  expect(new Set(bodies.map(fingerprint)).size).toBe(bodies.length);
});
