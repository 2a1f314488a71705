import { expect, test } from 'vitest';
import { coreOf, scriptOf } from './testing/core.ts';

const turn = (id, inputTokens, prefix = 'ada') => scriptOf(id, inputTokens, 10, { prefix });

test("a conversation's next turn is cheaper and quicker by the part that was seen", async () => {
  const settings = { like: 'anthropic', firstTokenDelay: '1s', price: { input: 2, output: 10 }, cache: {} };
  const { send, wait, provider } = coreOf(settings);
  expect(send(turn(1, 3000)).schedule).toMatchObject({
    cachedTokens: 0,
    cacheWriteTokens: 3000,
    leadMs: 1000,
  });
  await wait(2000);
  const { schedule } = send(turn(2, 4000));
  expect(schedule).toMatchObject({ cachedTokens: 3000, cacheWriteTokens: 1000, leadMs: expect.closeTo(400) });
  await wait(2000);
  expect(provider.ledger).toMatchObject({ inputTokens: 7000, cachedTokens: 3000 });
  expect(provider.ledger.cost).toBeCloseTo((4000 * 2 * 1.25 + 3000 * 2 * 0.1 + 20 * 10) / 1e6, 12);
});

test.each([
  ['a hit', 2000, 2000, {}, 2000],
  ['too short a prefix', 1000, 2000, {}, 0],
  ['before the first response has begun', 2000, 999, {}, 0],
  ['past its lifetime', 2000, 61_000, {}, 0],
  ['another model', 2000, 2000, { model: 'other' }, 0],
  ['another conversation', 2000, 2000, { script: turn(2, 2000, 'bob') }, 0],
])('%s', async (_, inputTokens, afterMs, more, cached) => {
  const { send, wait } = coreOf({ firstTokenDelay: '1s', cache: { lifetime: '1m' } });
  send(turn(1, inputTokens));
  await wait(afterMs);
  expect(send(turn(2, inputTokens), more).schedule.cachedTokens).toBe(cached);
});

test('use renews a prefix', async () => {
  const { send, wait, provider } = coreOf({ cache: { lifetime: '1m' } });
  for (let id = 0; id < 4; id++) {
    send(turn(id, 2000));
    await wait(50_000);
  }
  expect(provider.ledger.cachedTokens).toBe(6000);
});

test.each([
  [true, 429],
  [false, 200],
])('with countsAgainstLimits: %s, a turn that fits only without its prefix gets %d', (counts, status) => {
  const { send } = coreOf({ limits: { inputTpm: 3000 }, cache: { countsAgainstLimits: counts } });
  send(turn(1, 2000));
  expect(send(turn(2, 2500)).exchange.status).toBe(status);
});

test('with no script, prompts share the whole steps of 128 tokens with which they both begin', () => {
  const { send } = coreOf({ cache: {} });
  const cached = (text) =>
    send(undefined, { prompt: { text, ends: [] }, inputTokens: text.length / 4 }).schedule.cachedTokens;
  const opening = 'tide'.repeat(1200);
  const prompts = [opening + 'ebb '.repeat(500), opening + 'flow'.repeat(500), `new ${opening}`];
  expect(prompts.map(cached)).toEqual([0, 1152, 0]);
});
