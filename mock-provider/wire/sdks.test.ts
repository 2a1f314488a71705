// The real SDKs, their stream helpers and tool loops included, against the mock's bytes.

import { generateText, stepCountIs, streamText, tool } from 'ai';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { withSdks } from '../testing/sdks.ts';
import { ANSWER, FIVE_WORDS } from '../testing/stage.ts';

const model = 'any';
const input = z.object({ place: z.string(), days: z.int().min(2), unit: z.enum(['m', 'ft']) });
const parameters = z.toJSONSchema(input);
const ARGUMENTS = { place: ANSWER, days: 2, unit: 'm' };

function expectOneConversation(job) {
  expect(job).toMatchObject({ requests: 3, deliveredWhole: true, ledger: { mostRetries: 0 } });
  expect(job.deliveredTokens).toBe(job.ledger.inputTokens + job.ledger.outputTokens);
  // Each later turn also carries the calls before it and their results.
  expect(job.ledger.inputTokens).toBeGreaterThan(3 * 100 + 3 * 13);
}

describe('openai', () => {
  test('Responses, blocking and through the stream helper', () =>
    withSdks({ like: 'openai' }, async ({ openai, messages }) => {
      const stream = openai.responses.stream({ model, input: messages });
      const events = [];
      for await (const event of stream) events.push(event);
      expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
      expect(events.map(({ delta = '' }) => delta).join('')).toBe(ANSWER);
      const blocking = await openai.responses.create({ model, input: messages[0].content });
      for (const response of [blocking, await stream.finalResponse()]) {
        expect(response).toMatchObject({
          status: 'completed',
          output: [{ type: 'reasoning' }, { content: [{ text: ANSWER }] }],
          usage: { input_tokens: 100, output_tokens: 20, output_tokens_details: { reasoning_tokens: 7 } },
        });
      }
    }));

  test.each([
    ['filter', { status: 'incomplete', incomplete_details: { reason: 'content_filter' } }],
    ['finish-error', { status: 'failed', error: { code: 'server_error' } }],
    ['refusal', { output: [{}, { content: [{ text: FIVE_WORDS }, { type: 'refusal' }] }] }],
    ['close', { status: 'in_progress' }],
  ])('the Responses helper resolves after %s', (stream, expected) =>
    withSdks({ faults: [{ stream, after: 5 }] }, async ({ openai, messages }) => {
      expect(await openai.responses.stream({ model, input: messages }).finalResponse()).toMatchObject(
        expected,
      );
    }),
  );

  test('a tool loop on Responses that names the previous response', () =>
    withSdks({ toolCalls: 2 }, async ({ openai, messages, job }) => {
      const tools = [{ type: 'function', name: 'tide', parameters }];
      let response = await openai.responses.create({ model, tools, input: messages });
      while (response.output.at(-1).type === 'function_call') {
        const call = response.output.at(-1);
        expect(JSON.parse(call.arguments)).toEqual(ARGUMENTS);
        const result = { type: 'function_call_output', call_id: call.call_id, output: 'High' };
        response = await openai.responses
          .stream({ model, tools, previous_response_id: response.id, input: [result] })
          .finalResponse();
      }
      expectOneConversation(job);
    }));

  test.each([false, true])('runTools, with stream: %s', (stream) =>
    withSdks({ toolCalls: 2, like: 'openai' }, async ({ openai, messages, job }) => {
      const calls = [];
      const tide = { name: 'tide', parameters, parse: JSON.parse, function: (given) => calls.push(given) };
      const tools = [{ type: 'function', function: tide }];
      expect(await openai.chat.completions.runTools({ model, messages, tools, stream }).finalContent()).toBe(
        ANSWER,
      );
      expect(calls).toEqual([ARGUMENTS, ARGUMENTS]);
      expectOneConversation(job);
    }),
  );

  test.each([
    (url) => ({ endpoint: url, deployment: 'any' }),
    (url) => ({ baseURL: `${url}/v1` }),
    (url) => ({ endpoint: `${url}/v1` }),
  ])('AzureOpenAI %#', (where) =>
    withSdks(
      { like: 'azure', apiKey: 'key', faults: [{ status: 429, first: 1 }] },
      async ({ azure, messages }) => {
        const client = azure(where);
        await expect(client.chat.completions.create({ model, messages })).rejects.toMatchObject({
          code: '429',
        });
        expect(await client.chat.completions.stream({ model, messages }).finalContent()).toBe(ANSWER);
        expect((await client.responses.create({ model, input: messages })).output_text).toBe(ANSWER);
      },
    ),
  );
});

describe('anthropic', () => {
  test.each([false, true])('thinks and calls tools, with stream: %s', (stream) =>
    withSdks({ toolCalls: 2, like: 'anthropic' }, async ({ anthropic, messages, job }) => {
      const request = {
        model,
        max_tokens: 100,
        messages,
        tools: [{ name: 'tide', input_schema: parameters }],
      };
      const send = () =>
        stream ? anthropic.messages.stream(request).finalMessage() : anthropic.messages.create(request);
      let message = await send();
      while (message.stop_reason === 'tool_use') {
        expect(message.content).toMatchObject([{ type: 'thinking' }, { name: 'tide', input: ARGUMENTS }]);
        const result = { type: 'tool_result', tool_use_id: message.content[1].id, content: 'High' };
        messages.push({ role: 'assistant', content: message.content }, { role: 'user', content: [result] });
        message = await send();
      }
      expect([message.content[1].text, message.usage.output_tokens]).toEqual([ANSWER, 20]);
      expectOneConversation(job);
    }),
  );

  test('a blocking overload is 529', () =>
    withSdks({ faults: [{ stream: 'error' }] }, async ({ anthropic, messages }) => {
      await expect(anthropic.messages.create({ model, max_tokens: 100, messages })).rejects.toMatchObject({
        status: 529,
        error: { error: { type: 'overloaded_error' } },
      });
    }));
});

describe('ai', () => {
  test.each([
    ['responses', generateText],
    ['responses', streamText],
    ['chat', streamText],
  ])('a tool loop on %s %#', (api, run) =>
    withSdks({ toolCalls: 2, like: 'openai' }, async ({ ai, messages, job }) => {
      const calls = [];
      const tools = { tide: tool({ inputSchema: input, execute: (given) => calls.push(given) }) };
      const result = await run({
        model: ai[api](model),
        messages,
        tools,
        stopWhen: stepCountIs(5),
        maxRetries: 0,
      });
      expect([await result.text, await result.finishReason]).toEqual([ANSWER, 'stop']);
      expect((await result.usage).outputTokenDetails.reasoningTokens).toBe(7);
      expect(calls).toEqual([ARGUMENTS, ARGUMENTS]);
      expectOneConversation(job);
    }),
  );
});

test('both SDKs list the models, those that faults name included', () =>
  withSdks({ faults: [{ status: 503, model: 'large' }] }, async ({ openai, anthropic }) => {
    for (const sdk of [openai, anthropic]) {
      expect((await sdk.models.list()).data.map(({ id }) => id)).toEqual(['tidegauge', 'large']);
      expect((await sdk.models.retrieve('other')).id).toBe('other');
    }
  }));
