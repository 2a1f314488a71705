// Embeddings and token counts.

import { embedMany } from 'ai';
import { expect, test } from 'vitest';
import { CHAT, posting } from '../testing/posting.ts';
import { withSdks } from '../testing/sdks.ts';

const EMBEDDINGS = '/v1/embeddings';
const model = 'text-embedding-3-small';
const quick = { embeddingDelay: '1ms', like: 'openai' };

test('base64 and floats give the same unit vectors in every SDK, one for each text', () =>
  withSdks(quick, async ({ openai, azure, ai }) => {
    const input = ['ebb', 'flood', 'ebb'];
    const vectors = async (sdk, more) =>
      (await sdk.embeddings.create({ model, input, ...more })).data.map((each) => each.embedding);
    const [ebb, flood, again] = await vectors(openai);
    expect([ebb.length, Math.hypot(...ebb)]).toEqual([1536, expect.closeTo(1, 5)]);
    expect(again).toEqual(ebb);
    expect(flood).not.toEqual(ebb);
    expect(await vectors(openai, { encoding_format: 'float' })).toEqual([ebb, flood, ebb]);
    expect(await vectors(azure((url) => ({ endpoint: url })))).toEqual([ebb, flood, ebb]);
    expect((await embedMany({ model: ai.embedding(model), values: input })).embeddings).toEqual([
      ebb,
      flood,
      ebb,
    ]);
    expect((await vectors(openai, { dimensions: 8 }))[0]).toHaveLength(8);
    expect((await vectors(openai, { model: 'text-embedding-3-large' }))[0]).toHaveLength(3072);
  }));

test('a count is what the same request is then billed, and costs nothing', () =>
  withSdks(quick, async ({ openai, anthropic, messages, job }) => {
    const ofAnthropic = { model, messages, system: 'x'.repeat(399) };
    const ofOpenai = { model, input: messages, instructions: 'x'.repeat(799) };
    expect(await anthropic.messages.countTokens(ofAnthropic)).toEqual({ input_tokens: 200 });
    expect(await openai.responses.inputTokens.count(ofOpenai)).toEqual({
      object: 'response.input_tokens',
      input_tokens: 300,
    });
    expect(job.ledger).toMatchObject({ requests: 2, billed: 0, inputTokens: 0, mostRetries: 0 });
    expect((await anthropic.messages.create({ ...ofAnthropic, max_tokens: 99 })).usage.input_tokens).toBe(
      200,
    );
    expect((await openai.responses.create(ofOpenai)).usage.input_tokens).toBe(300);
  }));

test.each([
  [{ input: 2, output: 8 }, 0.002],
  [{ input: 2, output: 8, embedding: 0.02 }, 0.00002],
])('at %j, an embedding takes its own time and costs %f', (price, cost) =>
  posting(
    { price, firstTokenDelay: '5s', embeddingDelay: '30ms', cache: { minTokens: 1, write: 2 } },
    async ({ post, script, promptOf, clock }) => {
      const job = script(1000);
      const { usage } = await (await post(EMBEDDINGS, { input: promptOf(job).content })).json();
      expect([usage, clock.now(), job.ledger.cost]).toEqual([
        { prompt_tokens: 1000, total_tokens: 1000 },
        30,
        cost,
      ]);
      expect(job).toMatchObject({ deliveredWhole: false, finished: 0, deliveredTokens: 1000 });
    },
  ),
);

test('lists of tokens are billed by their lengths', () =>
  posting({}, async ({ post }) => {
    for (const [input, count] of [
      [[5, 6, 7], 1],
      [[[5], [6, 7]], 2],
    ]) {
      const { data, usage } = await (await post(EMBEDDINGS, { input })).json();
      expect([data.length, usage.total_tokens]).toEqual([count, 3]);
    }
  }));

test('only an embedding that is sent again after it failed is a retry', () =>
  posting({ faults: [{ status: 503, first: 1 }] }, async ({ post, script, promptOf, exchanges }) => {
    const job = script(100);
    const input = promptOf(job).content;
    await post(EMBEDDINGS, { input });
    await post(EMBEDDINGS, { input });
    await post(CHAT, { messages: [promptOf(job)] });
    await post(EMBEDDINGS, { input: `${input} sea` });
    expect(exchanges.map(({ status, isRetry }) => [status, isRetry])).toEqual([
      [503, false],
      [200, true],
      [200, false],
      [200, false],
    ]);
    expect(job).toMatchObject({ deliveredWhole: true, finished: 1, deliveredTokens: 100 + 113 + 101 });
  }));

test.each([
  [EMBEDDINGS, { rpm: 1 }, 429],
  [EMBEDDINGS, { tpm: 150 }, 429],
  ['/v1/responses/input_tokens', { rpm: 1 }, 429],
  ['/v1/responses/input_tokens', { tpm: 150 }, 200],
])('a second call of %s under %j gets %i', (path, limits, status) =>
  posting({ limits }, async ({ post }) => {
    const send = async () => (await post(path, { input: 'x'.repeat(400) })).status;
    expect([await send(), await send()]).toEqual([200, status]);
  }),
);

test.each([
  { input: '' },
  { input: [] },
  { input: [[]] },
  { input: Array(2049).fill('a') },
  { input: 'a', dimensions: 1e9 },
  { input: 'a', encoding_format: 'hex' },
])('an embedding request is refused %#', (body) =>
  posting({}, async ({ post }) => {
    expect((await post(EMBEDDINGS, body)).status).toBe(400);
  }),
);
