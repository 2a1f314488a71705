// What a request's parameters change, and where the vendors' own rules apply.

import { describe, expect, test } from 'vitest';
import { CHAT, MESSAGES, posting, RESPONSES, user } from '../testing/posting.ts';
import { withSdks } from '../testing/sdks.ts';
import { ANSWER, onStage } from '../testing/stage.ts';

const model = 'any';
const messages = [user('Hi')];

describe('n', () => {
  test.each([false, true])('gives and bills that many answers, with stream: %s', (stream) =>
    withSdks({}, async ({ openai: { chat }, messages, job }) => {
      const request = { model, messages, n: 3 };
      const { choices, usage } = await (stream
        ? chat.completions
            .stream({ ...request, stream_options: { include_usage: true } })
            .finalChatCompletion()
        : chat.completions.create(request));
      expect(choices.map(({ index, message }) => [index, message.content])).toEqual(
        [0, 1, 2].map((index) => [index, ANSWER]),
      );
      expect([usage.total_tokens, job.ledger.outputTokens, job.deliveredTokens]).toEqual([160, 60, 160]);
    }),
  );

  test.each([
    ['used', 1000 - 1 - 3 * 13],
    ['reserved', 1000 - 1 - 3 * 99],
  ])('counts against the limits as %s', (charge, remaining) =>
    posting({ limits: { tpm: 1000, window: 'fixed', charge } }, async ({ post }) => {
      const { headers } = await post(CHAT, { messages, n: 3 });
      expect(headers.get('x-ratelimit-remaining-tokens')).toBe(String(remaining));
    }),
  );
});

test.each([
  ['device', 'A tide gauge is a ', 'device', 6],
  [['level', 'auge i'], 'A tide g', 'auge i', 4],
  [['. A'], ANSWER.slice(0, -1), '. A', 14],
  [['\n'], `${ANSWER} A tide`, null, 15],
])('stop %j gives %j', (stop, text, stop_sequence, tokens) =>
  withSdks(
    {},
    async ({ openai, anthropic, messages, job }) => {
      expect(await openai.chat.completions.stream({ model, messages, stop }).finalContent()).toBe(text);
      expect(job).toMatchObject({ deliveredWhole: true, ledger: { outputTokens: 7 + tokens } });
      expect(
        await anthropic.messages.create({ model, messages, max_tokens: 99, stop_sequences: [stop].flat() }),
      ).toMatchObject({
        content: [{}, { text }],
        stop_reason: stop_sequence ? 'stop_sequence' : 'end_turn',
        stop_sequence,
      });
    },
    15,
  ),
);

test.each([
  [CHAT, { messages, temperature: 0, n: 2, stop: 'x', logprobs: false, service_tier: 'auto', user: 'a' }, []],
  [
    CHAT,
    { messages, logprobs: true, service_tier: 'flex', best_of: 4 },
    ['logprobs', 'service_tier', 'best_of'],
  ],
  [CHAT, { messages, stop: 'x', response_format: { type: 'json_object' } }, ['stop']],
  [
    MESSAGES,
    { messages, thinking: { type: 'adaptive' }, output_config: { effort: 'low' } },
    ['thinking', 'output_config.effort'],
  ],
  [
    RESPONSES,
    { max_tokens: null, prompt: { id: 'a' }, tools: [{ type: 'web_search' }] },
    ['prompt', 'tools: web_search'],
  ],
])('%s answers %j, and says that it ignored %j', (path, body, names) =>
  posting({}, async ({ post, provider }) => {
    const ignored = [];
    provider.hooks.onIgnored = (name) => ignored.push(name);
    expect([(await post(path, body)).status, ignored]).toEqual([200, names]);
  }),
);

test('Messages take a request for no tokens, and bill its input', () =>
  posting({ like: 'anthropic' }, async ({ post }) => {
    expect(await (await post(MESSAGES, { messages, max_tokens: 0 })).json()).toMatchObject({
      content: [],
      stop_reason: 'max_tokens',
      usage: { input_tokens: 1, output_tokens: 0 },
    });
  }));

test.each([
  [CHAT, /maximum context length is 1000 tokens/],
  [MESSAGES, /^prompt is too long: 1001 tokens > 1000 maximum$/],
])('%s refuses a prompt over the context in its own words', (path, words) =>
  posting({ contextWindow: 1000 }, async ({ post, script, promptOf }) => {
    expect((await post(path, { messages: [promptOf(script(1000))] })).status).toBe(200);
    const refusal = await post(path, { messages: [promptOf(script(1001))] });
    const { message, code } = (await refusal.json()).error;
    expect([refusal.status, message]).toEqual([400, expect.stringMatching(words)]);
    expect(code).toBe(path === CHAT ? 'context_length_exceeded' : undefined);
  }),
);

describe('like azure', () => {
  const served = (limits, requests, maxTokens) =>
    onStage({ transport: 'direct' }, { like: 'azure', limits }, async ({ client, script }) => {
      const outcomes = await Promise.all(
        Array.from({ length: requests }, () => client({ maxTokens })({ job: script(500) })),
      );
      return outcomes.filter(({ kind }) => kind === 'complete').length;
    });

  test("a burst may use the whole minute's tokens, but only 10 seconds' requests", async () => {
    expect(await served({ tpm: 30_000, rpm: 600 }, 40, 500)).toBe(30);
    expect(await served({ tpm: 300_000, rpm: 60 }, 40, 500)).toBe(10);
  });

  test('a refused request counts, and resets are bare seconds', () =>
    posting({ like: 'azure', limits: { tpm: 150, rpm: 600 } }, async ({ post }) => {
      await post(CHAT, { messages });
      const { status, headers } = await post(CHAT, { messages });
      expect([
        status,
        headers.get('x-ratelimit-remaining-requests'),
        headers.get('x-ratelimit-reset-tokens'),
      ]).toEqual([429, '598', '60']);
    }));
});

describe('a call that is cut, with the finish reason of a whole one', () => {
  const settings = { faults: [{ stream: 'cut-call', after: 99 }] };

  test('has arguments that do not parse', () =>
    withSdks(settings, async ({ openai, messages, job }) => {
      const tools = [{ type: 'function', function: { name: 'tide', parameters: { required: ['place'] } } }];
      const [{ message, finish_reason }] = (await openai.chat.completions.create({ model, messages, tools }))
        .choices;
      const call = message.tool_calls[0].function;
      expect([finish_reason, call.name, job.deliveredWhole]).toEqual(['tool_calls', 'tide', false]);
      expect(call.arguments).toMatch(/^\{"place":"A tide gauge[^}]*$/);
    }));

  test.each(
    ['direct', 'memory'].flatMap((transport) =>
      ['openai', 'responses', 'anthropic'].map((dialect) => ({ transport, dialect })),
    ),
  )('is not complete for our client over %j', (wire) =>
    onStage(wire, settings, async ({ client }) => {
      expect(await client()()).toMatchObject({ kind: 'truncated', text: '', toolCalls: [] });
    }),
  );
});
