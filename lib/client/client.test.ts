// Our client against aimock, a server that we did not write, so that our two halves cannot share a misreading.

import { getEventListeners } from 'node:events';
import { LLMock } from '@copilotkit/aimock';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { InputError } from '../input/errors.ts';
import { createClient } from './client.ts';

const ANSWER = 'The tide comes in twice a day, مدّ وجزر.';
const server = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 4 });
beforeAll(async () => {
  server.onMessage('whole', { content: ANSWER });
  server.onMessage('long', { content: 'The tide', finishReason: 'length' });
  server.onMessage('slow', { content: ANSWER }, { latency: 20 });
  server.onMessage('broken', { content: ANSWER }, { latency: 20, truncateAfterChunks: 5 });
  server.onMessage('busy', {
    error: { message: 'Slow down', type: 'rate_limit_error' },
    status: 429,
    retryAfter: 7,
  });
  await server.start();
});
afterAll(() => server.stop());

const saying = (content) => ({
  messages: [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content },
  ],
});

describe.each(['openai', 'anthropic'])('%s', (dialect) => {
  const client = (options) =>
    createClient({ baseURL: `${server.url}/v1/`, apiKey: 'dummy', dialect, ...options });

  test.each([true, false])('reads whole answers, cuts and refusals, with stream: %s', async (stream) => {
    const chat = client({ stream });
    expect(await chat(saying('whole'))).toMatchObject({
      kind: 'complete',
      text: ANSWER,
      usage: { outputTokens: expect.any(Number) },
    });
    expect(await chat(saying('long'))).toMatchObject({ kind: 'truncated', text: 'The tide' });
    expect((await chat(saying('busy'))).cause).toEqual({
      type: 'status',
      status: 429,
      message: 'Slow down',
      retryAfterMs: 7000,
    });
  });

  test('does not take a broken stream for whole, and starts the shown text again', async () => {
    const shown = [];
    const outcome = await client({ retry: { attempts: 2, backoff: 'none' } })({
      ...saying('broken'),
      onText: (text) => shown.push(text),
    });
    expect(outcome).toMatchObject({ kind: 'partial', text: shown.at(-1) });
    expect(shown.filter((text) => text === 'The ')).toHaveLength(2);
  });

  test('retries a 503', async () => {
    server.nextRequestError(503);
    expect((await client({ retry: { base: '1ms' } })(saying('whole'))).text).toBe(ANSWER);
  });

  test('stops at a cancel, and leaves no listener on the signal', async () => {
    const controller = new AbortController();
    const { signal } = controller;
    await client()({ ...saying('whole'), signal });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
    const outcome = await client({ retry: {} })({
      ...saying('slow'),
      signal,
      onText: () => controller.abort(),
    });
    expect(outcome).toMatchObject({ kind: 'partial', cause: { type: 'cancelled' } });
    expect(await client()({ ...saying('whole'), signal })).toEqual({
      kind: 'failed',
      cause: { type: 'cancelled' },
    });
  });

  test('hands on what onText throws, and frees the gate', async () => {
    const chat = client({ gate: 1, retry: {} });
    await expect(chat({ ...saying('slow'), onText: () => JSON.parse('{') })).rejects.toThrow(SyntaxError);
    expect((await chat(saying('whole'))).kind).toBe('complete');
  });
});

test.each([
  [{ retri: {} }, 'Did you mean "retry"?'],
  [{ timeout: { idle: 5 } }, 'timeout.idle: 5 has no unit'],
  [{ apiKey: 'secret key\n' }, 'apiKey: must be text with no spaces'],
  [{ apiKey: undefined, apikey: 'secret' }, 'Did you mean "apiKey"?'],
  [{ baseURL: '127.0.0.1:1/secret' }, 'baseURL: must be an http or https URL'],
  [{ baseURL: 'http://me:secret@127.0.0.1:0' }, 'baseURL: cannot hold'],
  [{ baseURL: 'http://127.0.0.1:0/v1?key=secret' }, 'baseURL: cannot hold'],
])('refuses %j without quoting a secret', (options, message) => {
  const create = () => createClient({ baseURL: server.url, apiKey: 'secret', ...options });
  expect(create).toThrow(message);
  expect(create).not.toThrow('secret');
});

test('refuses a call without messages', async () => {
  await expect(createClient({ baseURL: server.url, apiKey: 'dummy' })({ prompt: 'Hi' })).rejects.toThrow(
    InputError,
  );
});
