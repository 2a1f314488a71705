// What comes before the text: the first event of Responses, and reasoning.

import { streamText } from 'ai';
import { describe, expect, test } from 'vitest';
import { nameCause } from '../../lib/client/outcome.ts';
import { withSdks } from '../testing/sdks.ts';
import { ANSWER, onStage } from '../testing/stage.ts';

const model = 'any';
const THOUGHT = 'Let me think this through once more';
const aloud = { streamReasoning: true };

test('chat completions stream reasoning_content', () =>
  withSdks(aloud, async ({ openai, messages }) => {
    const stream = openai.chat.completions.stream({ model, messages });
    let thought = '';
    for await (const { choices } of stream) thought += choices[0].delta.reasoning_content ?? '';
    expect([thought, await stream.finalContent()]).toEqual([THOUGHT, ANSWER]);
    const { choices } = await openai.chat.completions.create({ model, messages });
    expect(choices[0].message).toMatchObject({ reasoning_content: THOUGHT, content: ANSWER });
  }));

test('Responses stream a summary', () =>
  withSdks(aloud, async ({ openai, ai, messages }) => {
    const stream = openai.responses.stream({ model, input: messages });
    const events = [];
    for await (const event of stream) events.push(event);
    expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
    expect((await stream.finalResponse()).output).toMatchObject([
      { summary: [{ text: THOUGHT }] },
      { content: [{ text: ANSWER }] },
    ]);
    const result = streamText({ model: ai(model), messages });
    expect([await result.reasoningText, await result.text]).toEqual([THOUGHT, ANSWER]);
  }));

test.each([
  [99, ANSWER],
  [7, ''],
])('Messages stream a thinking block within %i tokens', (max_tokens, text) =>
  withSdks(aloud, async ({ anthropic, messages }) => {
    const request = { model, messages, max_tokens };
    for (const message of [
      await anthropic.messages.stream(request).finalMessage(),
      await anthropic.messages.create(request),
    ])
      expect(message.content).toMatchObject([
        { thinking: THOUGHT, signature: expect.stringMatching(/./) },
        { text },
      ]);
  }),
);

describe.each(['direct', 'memory'])('%s', (transport) => {
  /** The first token is made after 11 s, and the first of the text after 111 s. */
  const ending = (dialect, settings, timeout) =>
    onStage(
      { transport, dialect },
      { firstTokenDelay: '10s', tokenDelay: '1s', ...settings },
      async ({ client, script, clock }) => {
        const { kind, cause } = await client({ timeout })({
          job: Object.assign(script(), { reasoningTokens: 100 }),
        });
        return [cause ? nameCause(cause) : kind, clock.now() / 1000];
      },
    );

  test.each(['openai', 'responses', 'anthropic'])(
    'streamed reasoning is life but not text in %s',
    async (dialect) => {
      expect(await ending(dialect, {}, { idle: '20s' })).toEqual(['timeout:idle', 20]);
      expect(await ending(dialect, aloud, { idle: '20s' })).toEqual(['complete', 123]);
      expect(await ending(dialect, aloud, { idle: '20s', firstText: '110.5s' })).toEqual([
        'timeout:first-text',
        110.5,
      ]);
      expect(await ending(dialect, { ...aloud, gateway: { timeout: '20s' } }, {})).toEqual(['complete', 123]);
    },
  );

  test('firstEvent protects a chat completion, but Responses have one at once', async () => {
    expect(await ending('openai', {}, { firstEvent: '5s' })).toEqual(['timeout:first-event', 5]);
    expect(await ending('responses', {}, { firstEvent: '5s' })).toEqual(['complete', 123]);
  });

  test('a gateway has passed that event on, so it can no longer answer 504', async () => {
    const gateway = { timeout: '5s' };
    expect(await ending('openai', { gateway }, {})).toEqual(['504', 5]);
    expect(await ending('responses', { gateway }, {})).toEqual(['network', 5]);
  });
});
