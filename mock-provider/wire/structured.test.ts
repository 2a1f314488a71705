// Structured output, as the real SDKs ask for it and check it.

import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { generateObject, generateText, Output, streamObject } from 'ai';
import { zodResponseFormat, zodTextFormat } from 'openai/helpers/zod';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { CHAT, MESSAGES, posting, RESPONSES, user } from '../testing/posting.ts';
import { withSdks } from '../testing/sdks.ts';
import { ANSWER } from '../testing/stage.ts';

const model = 'any';
const schema = z.object({
  state: z.enum(['ebb', 'flood']),
  metres: z.number(),
  summary: z.string(),
  stations: z.array(z.object({ id: z.int(), note: z.string().nullable() })),
});
const FORECAST = {
  state: 'ebb',
  metres: 1,
  summary: `${ANSWER} ${ANSWER}`,
  stations: [{ id: 1, note: 'tide' }],
};

const chat = (messages, limit) => ({
  model,
  messages,
  max_tokens: limit,
  response_format: zodResponseFormat(schema, 'tide'),
});
const response = (input, limit) => ({
  model,
  input,
  max_output_tokens: limit,
  text: { format: zodTextFormat(schema, 'tide') },
});
const message = (messages, limit) => ({
  model,
  messages,
  max_tokens: limit,
  output_config: { format: zodOutputFormat(schema) },
});
const ASKS = {
  'chat parse': async ({ openai, messages }, limit) =>
    (await openai.chat.completions.parse(chat(messages, limit))).choices[0].message.parsed,
  'chat stream': async ({ openai, messages }, limit) =>
    (await openai.chat.completions.stream(chat(messages, limit)).finalMessage()).parsed,
  'Responses parse': async ({ openai, messages }, limit) =>
    (await openai.responses.parse(response(messages, limit))).output_parsed,
  'Responses stream': async ({ openai, messages }, limit) =>
    (await openai.responses.stream(response(messages, limit)).finalResponse()).output_parsed,
  'Messages parse': async ({ anthropic, messages }, limit) =>
    (await anthropic.messages.parse(message(messages, limit))).parsed_output,
  'Messages stream': async ({ anthropic, messages }, limit) =>
    (await anthropic.messages.stream(message(messages, limit)).finalMessage()).parsed_output,
  generateObject: async ({ ai, messages }, maxOutputTokens) =>
    (await generateObject({ model: ai(model), messages, schema, maxOutputTokens })).object,
  'generateText on chat': async ({ ai, messages }, maxOutputTokens) =>
    (
      await generateText({
        model: ai.chat(model),
        messages,
        output: Output.object({ schema }),
        maxOutputTokens,
      })
    ).output,
  streamObject: async ({ ai, messages }, maxOutputTokens) => {
    const result = streamObject({ model: ai(model), messages, schema, maxOutputTokens });
    for await (const _ of result.partialObjectStream);
    return result.object;
  },
};

describe.each(Object.entries(ASKS))('%s', (_, ask) => {
  test("gets a value that fits, of the job's length", () =>
    withSdks(
      { like: 'openai' },
      async (sdks) => {
        expect(await ask(sdks, 33)).toEqual(FORECAST);
        expect(sdks.job).toMatchObject({ deliveredWhole: true, ledger: { outputTokens: 7 + 26 } });
      },
      26,
    ));

  test('gets none if the limit is one token short', () =>
    withSdks(
      { like: 'openai' },
      async (sdks) => {
        expect(await ask(sdks, 32).catch(() => null)).toBeNull();
        expect(sdks.job).toMatchObject({ deliveredWhole: false, ledger: { outputTokens: 32 } });
      },
      26,
    ));
});

const asking = (given) => [
  [
    CHAT,
    { messages: [user('Hi')], response_format: { type: 'json_schema', json_schema: { schema: given } } },
  ],
  [RESPONSES, { input: 'Hi', text: { format: { type: 'json_schema', schema: given } } }],
  [MESSAGES, { messages: [user('Hi')], output_config: { format: { type: 'json_schema', schema: given } } }],
];
const IMPOSSIBLE = { type: 'object', required: ['a'], properties: { a: false } };
const textAt = async (post, body) =>
  (await (await post(CHAT, { messages: [user('Hi')], ...body })).json()).choices[0].message.content;

test.each([
  ...asking(IMPOSSIBLE),
  ...asking(undefined),
  [
    MESSAGES,
    {
      messages: [user('Hi')],
      tools: [{ name: 'a', input_schema: IMPOSSIBLE }],
      tool_choice: { type: 'any' },
    },
  ],
])('%s refuses %j at once, and bills nothing', (path, body) =>
  posting({}, async ({ post, provider, clock }) => {
    const refusal = await post(path, body);
    expect([refusal.status, clock.now(), provider.ledger.billed]).toEqual([400, 0, 0]);
    expect((await refusal.json()).error.message).toMatch(/schema/);
  }),
);

test('a tool that is never called may have any schema', () =>
  posting({}, async ({ post }) => {
    expect(await textAt(post, { tools: [{ function: { name: 'a', parameters: IMPOSSIBLE } }] })).toBe(ANSWER);
  }));

test.each(asking({ description: 'x'.repeat(377) }))('%s bills the schema as input', (path, body) =>
  posting({}, async ({ post, provider }) => {
    await post(path, body);
    expect(provider.ledger.inputTokens).toBe(100);
  }),
);

test('JSON mode gives an object', () =>
  posting({}, async ({ post }) => {
    expect(JSON.parse(await textAt(post, { response_format: { type: 'json_object' } }))).toEqual({
      answer: ANSWER,
    });
  }));

test("a provider's own JSON answer is given whole, whatever the schema and the length", () =>
  posting({ answer: '{"state": "slack"}' }, async ({ post, script, promptOf }) => {
    const [[, body]] = asking(IMPOSSIBLE);
    expect(await textAt(post, { ...body, messages: [promptOf(script(20, 50))] })).toBe('{"state": "slack"}');
  }));
