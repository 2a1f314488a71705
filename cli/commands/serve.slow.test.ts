import { join } from 'node:path';
import { createOpenAI } from '@ai-sdk/openai';
import Anthropic from '@anthropic-ai/sdk';
import { APICallError, generateText, streamText } from 'ai';
import OpenAI from 'openai';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { ANSWER, FIVE_WORDS } from '../../mock-provider/testing/stage.ts';
import { scratch, start, tidegauge } from '../testing/command.ts';

const children = [];
afterAll(() => {
  for (const child of children) child.kill('SIGKILL');
});

const fileOf = (text) => join(scratch({ 'mock.yaml': text }), 'mock.yaml');

async function serve(...args) {
  const started = start(['serve', '--port', '0', ...args]);
  children.push(started.child);
  await vi.waitFor(() => expect(started.output.stdout).toMatch('\n'), { timeout: 60_000 });
  return { ...started, url: /http:\/\/127\.0\.0\.1:\d+/.exec(started.output.stdout)[0] };
}

describe.concurrent('the command', () => {
  test('warns once of a parameter that it ignores', async () => {
    const { url, child, done } = await serve(fileOf('provider: { tokenDelay: 0ms }'));
    const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'key' }).chat;
    const request = { model: 'any', messages: [{ role: 'user', content: 'Hi' }], service_tier: 'flex' };
    await Promise.all([completions.create(request), completions.create(request)]);
    child.kill('SIGTERM');
    expect((await done).stderr.match(/ignores \w+/g)).toEqual(['ignores service_tier']);
  });

  test("has the chapter's settings without a file, and Ctrl-C ends it with streams open", async () => {
    const { url, child, done } = await serve();
    const held = await Promise.all([1, 2, 3].map(() => fetch(`${url}/v1/chat?delay=60000`)));
    const fourth = await fetch(`${url}/v1/chat`);
    expect([fourth.status, fourth.headers.get('retry-after')]).toEqual([429, '1']);
    expect((await fourth.json()).error.type).toBe('rate_limit_error');
    expect(await (await fetch(`${url}/ledger`)).json()).toMatchObject({
      requests: 4,
      rejected: 1,
      inflight: 3,
    });

    const second = await tidegauge(['serve', '--port', new URL(url).port]);
    expect(second).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^error: Port \d+ .* already in use.*\n$/),
    });

    child.kill('SIGINT');
    expect(await done).toMatchObject({ status: 130, stdout: `listening on ${url}\n` });
    await expect(held[0].text()).rejects.toThrow('terminated');
  });

  test('takes the provider of a whole scenario, prints JSON if asked, and exits 0 on SIGTERM', async () => {
    const file = fileOf(
      'provider: { faults: [{ status: 503 }] }\nworkload: { trace: { file: absent.csv } }\narms: { bare: {} }',
    );
    const { url, child, done } = await serve(file, '--json');
    expect((await fetch(`${url}/v1/chat`)).status).toBe(503);
    child.kill('SIGTERM');
    const { status, stdout } = await done;
    expect([status, JSON.parse(stdout)]).toEqual([0, { url }]);
  });
});

describe('real SDKs, over sockets', () => {
  const [apiKey, model, maxRetries] = ['right', 'any', 0];
  const messages = [{ role: 'user', content: 'What is a tide gauge?' }];
  const request = { model, messages, max_tokens: 100 };
  // Too many tokens for the limit, so that one server can both answer and refuse.
  const huge = { ...request, messages: [{ role: 'user', content: 'sea '.repeat(20_000) }] };
  const caught = (call) =>
    call.then(
      () => undefined,
      (error) => error,
    );
  let [sound, overloaded] = ['', ''];
  beforeAll(async () => {
    const providers = [
      '{ apiKey: right, tokenDelay: 1ms, limits: { tpm: 10000 }, lineEnding: crlf, splitBytes: 50 }',
      '{ tokenDelay: 1ms, faults: [{ stream: error }] }',
    ];
    [sound, overloaded] = await Promise.all(
      providers.map(async (provider) => (await serve(fileOf(`provider: ${provider}`))).url),
    );
  });

  test('openai', async () => {
    const chat = (options, url = sound) =>
      new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries, ...options }).chat.completions;
    const whole = {
      choices: [{ message: { content: ANSWER }, finish_reason: 'stop' }],
      usage: { completion_tokens: 13 },
    };
    expect(await chat().create(request)).toMatchObject(whole);
    expect(
      await chat()
        .stream({ ...request, stream_options: { include_usage: true } })
        .finalChatCompletion(),
    ).toMatchObject(whole);

    expect(await caught(chat({ apiKey: 'wrong' }).create(request))).toBeInstanceOf(
      OpenAI.AuthenticationError,
    );
    expect(await caught(chat().create({ model }))).toBeInstanceOf(OpenAI.BadRequestError);
    const limited = await caught(chat().create(huge));
    expect(limited).toBeInstanceOf(OpenAI.RateLimitError);
    expect(limited).toMatchObject({
      type: 'tokens',
      code: 'rate_limit_exceeded',
      requestID: expect.stringMatching(/^req_/),
    });
    expect(await caught(chat({}, overloaded).stream(request).finalChatCompletion())).toMatchObject({
      code: 'server_is_overloaded',
    });
  });

  test('@anthropic-ai/sdk', async () => {
    const chat = (options, baseURL = sound) =>
      new Anthropic({ baseURL, apiKey, authToken: null, maxRetries, ...options }).messages;
    const whole = {
      content: [{ text: ANSWER }],
      stop_reason: 'end_turn',
      usage: { input_tokens: 6, output_tokens: 13 },
    };
    expect(await chat().create(request)).toMatchObject(whole);
    expect(await chat().stream(request).finalMessage()).toMatchObject(whole);

    expect(await caught(chat({ apiKey: 'wrong' }).create(request))).toBeInstanceOf(
      Anthropic.AuthenticationError,
    );
    expect(await caught(chat().create({ ...request, messages: [] }))).toBeInstanceOf(
      Anthropic.BadRequestError,
    );
    const limited = await caught(chat().create(huge));
    expect(limited).toBeInstanceOf(Anthropic.RateLimitError);
    expect(limited).toMatchObject({
      error: { error: { type: 'rate_limit_error' } },
      requestID: expect.stringMatching(/^req_/),
    });
    expect(await caught(chat({}, overloaded).stream(request).finalMessage())).toMatchObject({
      error: { error: { type: 'overloaded_error' } },
    });
  });

  test('ai', async () => {
    const call = (options, url = sound) => ({
      model: createOpenAI({ baseURL: `${url}/v1`, apiKey, ...options }).chat(model),
      messages,
      maxRetries,
    });
    expect(await generateText(call())).toMatchObject({
      text: ANSWER,
      finishReason: 'stop',
      usage: { outputTokens: 13 },
    });
    const cut = streamText({ ...call(), maxOutputTokens: 5 });
    expect([await cut.text, await cut.finishReason, (await cut.usage).outputTokens]).toEqual([
      FIVE_WORDS,
      'length',
      5,
    ]);

    const refused = await caught(generateText(call({ apiKey: 'wrong' })));
    expect(refused).toBeInstanceOf(APICallError);
    expect(refused).toMatchObject({
      statusCode: 401,
      isRetryable: false,
      data: { error: { code: 'invalid_api_key' } },
    });
    expect(await caught(generateText({ ...call(), messages: huge.messages }))).toMatchObject({
      statusCode: 429,
      isRetryable: true,
    });
    expect(await streamText({ ...call({}, overloaded), onError() {} }).finishReason).toBe('error');
  });
});
