import { describe, expect, test } from 'vitest';
import { CHAT, MESSAGES, posting, RESPONSES, user } from '../testing/posting.ts';

const MARK = { cache_control: { type: 'ephemeral' } };
/** With the line end that follows it, this is 2,048 tokens. */
const HANDBOOK = 'tide'.repeat(2048).slice(1);
const system = (content) => ({ role: 'system', content });
const block = (text, more) => ({ type: 'text', text, ...more });

describe("a job's different calls", () => {
  test('are neither retries nor waste, and each has its own retries and waits', () =>
    posting({ faults: [{ status: 429, retryAfter: '1m', first: 3 }] }, async (stage) => {
      const job = stage.script(100);
      const ask = (role) => stage.post(CHAT, { messages: [system(role), stage.promptOf(job)] });
      for (const role of ['law', 'tax', 'sea']) await ask(role);
      expect(job.ledger).toMatchObject({ rejected: 3, mostRetries: 0, earlyRetries: 0 });
      for (const role of ['law', 'tax', 'sea']) await ask(role);
      expect(job.ledger).toMatchObject({ billed: 3, mostRetries: 1, earlyRetries: 3 });
      await ask('law');
      expect([job.ledger.billed, job.deliveredTokens]).toEqual([4, 3 * (101 + 13)]);
    }));

  test('do not include a failed call that the next attempt words anew', () =>
    posting({ faults: [{ status: 429, retryAfter: '1m', first: 2 }] }, async ({ script, post, promptOf }) => {
      const job = script(100);
      const ask = (time) => post(CHAT, { messages: [system(time), promptOf(job)] });
      for (const time of ['1am', '2am', '3am']) {
        job.expectAttempt();
        await ask(time);
      }
      await ask('4am');
      expect(job).toMatchObject({ deliveredTokens: 2 * 114, ledger: { mostRetries: 2, earlyRetries: 2 } });
    }));

  test('may branch from one history', () =>
    posting({}, async ({ script, post, promptOf, exchanges }) => {
      const history = [promptOf(script())];
      await post(CHAT, { messages: history });
      history.push({ role: 'assistant', content: 'High.' });
      await Promise.all(['Why?', 'When?'].map((more) => post(CHAT, { messages: [...history, user(more)] })));
      expect(exchanges.map(({ isRetry }) => isRetry)).toEqual([false, false, false]);
    }));

  test('include a warm-up, but not a request that only opens the answer', () =>
    posting({}, async ({ script, post, promptOf, exchanges }) => {
      const job = script(100);
      const messages = [promptOf(job)];
      await post(MESSAGES, { messages, max_tokens: 0 });
      expect(job.deliveredWhole).toBe(false);
      await post(MESSAGES, { messages });
      expect(job.deliveredTokens).toBe(100 + 113);
      await post(MESSAGES, { messages: [...messages, { role: 'assistant', content: 'A tide' }] });
      expect(exchanges.map(({ isRetry }) => isRetry)).toEqual([false, false, true]);
    }));

  test("are not waste for lack of the job's message", () =>
    posting({}, async ({ post, provider }) => {
      await post(CHAT, { messages: [user('Sum up.')] });
      expect(provider.ledger.joblessTokens).toBe(2 + 13);
    }));
});

describe('a prompt that jobs share', () => {
  test('is cached by its text, and what follows other words is not', () =>
    posting({ cache: {} }, async ({ script, post, promptOf, exchanges }) => {
      const [one, other] = [promptOf(script(2000)), promptOf(script(2000))];
      for (const messages of [
        [system(HANDBOOK), one],
        [system(HANDBOOK), other],
        [system(HANDBOOK), one],
        [system(HANDBOOK), one, user('Why?')],
        [system(`New. ${HANDBOOK}`), one],
      ])
        await post(CHAT, { messages });
      const cached = exchanges.map(({ generation }) => generation.schedule.cachedTokens);
      expect(cached).toEqual([0, 2048, 4048, 4048, 0]);
    }));

  test("is cached for a request that names the job's previous response", () =>
    posting({ cache: {} }, async ({ script, post, promptOf }) => {
      const send = async (body) => (await post(RESPONSES, body)).json();
      const { id } = await send({ input: [system(HANDBOOK), promptOf(script(100))] });
      const { usage } = await send({ input: 'Why?', previous_response_id: id });
      expect(usage.input_tokens_details.cached_tokens).toBe(2148);
    }));
});

describe('under like: anthropic', () => {
  function asking(play) {
    return posting({ like: 'anthropic', cache: {} }, (stage) => {
      stage.provider.hooks.asksForCache = false;
      return play(stage);
    });
  }

  // Each pair is the tokens written and read: by a job, by the same job again, and by another.
  test.each([
    ['nothing', (own) => ({ system: HANDBOOK, messages: [own] }), [0, 0, 0, 0, 0, 0]],
    [
      'a block of the instructions',
      (own) => ({ system: [block(HANDBOOK, MARK), block(own.content.slice(1, 9))], messages: [own] }),
      [2048, 0, 0, 2048, 0, 2048],
    ],
    [
      "the job's message",
      (own) => ({ system: HANDBOOK, messages: [user([block(own.content, MARK)])] }),
      [2148, 0, 0, 2148, 2148, 0],
    ],
    [
      'the instructions and the request',
      (own) => ({ ...MARK, system: [block(HANDBOOK, MARK)], messages: [own] }),
      [2148, 0, 0, 2148, 100, 2048],
    ],
  ])('a request that marks %s caches up to there', (_, body, expected) =>
    asking(async ({ script, post, promptOf }) => {
      const [one, other] = [promptOf(script(100)), promptOf(script(100))];
      const counts = [];
      for (const own of [one, one, other]) {
        const { usage } = await (await post(MESSAGES, body(own))).json();
        counts.push(usage.cache_creation_input_tokens, usage.cache_read_input_tokens);
      }
      expect(counts).toEqual(expected);
    }),
  );

  test('a fifth mark is refused, and a lifetime is reported as ignored', () =>
    asking(async ({ post, provider }) => {
      const ignored = [];
      provider.hooks.onIgnored = (name) => ignored.push(name);
      const marking = (blocks) => post(MESSAGES, { messages: [user(blocks)] });
      expect((await marking(Array(5).fill(block('a', MARK)))).status).toBe(400);
      await marking([block('a', { cache_control: { type: 'ephemeral', ttl: '1h' } })]);
      expect(ignored).toEqual(['cache_control.ttl']);
    }));
});
