import { describe, expect, test } from 'vitest';
import { Ledger } from './ledger.ts';
import { scriptIdIn } from './script.ts';
import { coreOf, scriptOf } from './testing/core.ts';

describe('reasoning', () => {
  const thinker = () => scriptOf(1, 100, 10, { reasoningTokens: 50 });

  test('comes before the first text, and a retry pays for it again', async () => {
    const { send, wait, provider } = coreOf({ faults: [{ stream: 'close', after: 5, first: 1 }] });
    const job = thinker();
    expect(send(job).exchange.generation.timeOf(1)).toBe(510);
    await wait(1000);
    send(job);
    await wait(1000);
    expect([provider.ledger.outputTokens, job.deliveredTokens]).toEqual([55 + 60, 160]);
  });

  test('counts against max_tokens, and can leave no text', () => {
    const { schedule } = coreOf({}).send(thinker(), { maxTokens: 30 });
    expect(schedule).toMatchObject({ reasoningTokens: 30, tokens: 0, ending: 'length' });
  });

  test.each([
    ['continue', 60],
    ['stop', 20],
  ])('is billed to a client that leaves, under afterDisconnect: %s', async (afterDisconnect, tokens) => {
    const { send, wait, provider } = coreOf({ afterDisconnect });
    const { exchange } = send(thinker());
    await wait(205);
    exchange.leave();
    await wait(1000);
    expect(provider.ledger.outputTokens).toBe(tokens);
  });
});

test.each([
  [0, { tools: 'required' }, true, true],
  [0, { tools: 'offered' }, false, true],
  [2, { tools: 'offered', turn: 1 }, true, false],
  [2, { tools: 'offered', turn: 2 }, false, true],
  [2, {}, false, true],
])('with toolCalls: %d, %j calls a tool: %s, and is the answer: %s', (toolCalls, more, toolCall, whole) => {
  expect(coreOf({ toolCalls }).send(scriptOf(1), more).schedule).toMatchObject({ toolCall, whole });
});

describe('a retry', () => {
  async function retriesAmong(requests, settings = {}) {
    const { send, wait } = coreOf(settings);
    const job = scriptOf(1);
    const retries = [];
    for (const request of requests) {
      retries.push(send(job, request).exchange.isRetry);
      await wait(1000);
    }
    return { retries, job };
  }

  test("is not a conversation's next turn, and only a repeated turn is waste", async () => {
    const { retries, job } = await retriesAmong(
      [0, 1, 1, 2].map((turn) => ({ turn, call: `turn ${turn}`, inputTokens: 100 + 1000 * turn })),
    );
    expect(retries).toEqual([false, false, true, false]);
    expect([job.deliveredTokens, job.ledger.inputTokens + job.ledger.outputTokens]).toEqual([3330, 4440]);
  });

  test('is a turn that goes on from a broken answer', async () => {
    const { retries } = await retriesAmong([{}, { turn: 1, call: 'go on' }], {
      faults: [{ stream: 'close', first: 1 }],
    });
    expect(retries).toEqual([false, true]);
  });

  test('is not a fallback to another model, which a fault and its Retry-After spare', async () => {
    const faults = [{ status: 429, retryAfter: '1m', model: 'large' }];
    const { retries, job } = await retriesAmong(
      [{ model: 'large' }, { model: 'small' }, { model: 'large' }],
      { faults },
    );
    expect(retries).toEqual([false, false, true]);
    expect(job.ledger).toMatchObject({ rejected: 2, billed: 1, earlyRetries: 1 });
  });

  test('is not a failover or a hedge, and a shared ledger has each at its own price', () => {
    const total = new Ledger();
    const hooks = { ledgersFor: () => [total] };
    const main = coreOf({ price: { input: 1 } }, undefined, hooks);
    const spare = coreOf({ price: { input: 3 } }, main.clock, hooks);
    const job = scriptOf(1);
    const isRetry = ({ send }) => send(job).exchange.isRetry;
    expect([main, spare].map(isRetry)).toEqual([false, false]);
    job.expectCopy();
    expect([main, main].map(isRetry)).toEqual([false, true]);
    expect([total.requests, total.cost]).toEqual([4, 600 / 1e6]);
  });
});

test('a request that resends its history belongs to its last step', () => {
  expect(scriptIdIn('[script 4] sea\nan answer\n[script 5] sea')).toBe(5);
});
