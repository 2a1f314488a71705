import fc from 'fast-check';
import { expect, test } from 'vitest';
import { streamBreak } from './faults/fault.ts';
import { coreOf, scriptOf } from './testing/core.ts';

/** Each generation takes 100 ms, with 100 tokens in and 10 out. */
const herd = ({ send }, size, more) =>
  Array.from({ length: size }, (_, id) => send(scriptOf(id), more).exchange);
const starts = (exchanges) => exchanges.map(({ generation }) => generation?.schedule.startedAt);

test('requests wait their turn with no headers, and are refused only past max or timeout', async () => {
  const core = coreOf({ concurrency: 1, queue: { max: 3, timeout: '250ms' } });
  const exchanges = herd(core, 5);
  expect(exchanges.map(({ status }) => status)).toEqual([200, undefined, undefined, undefined, 503]);
  expect(core.provider.report()).toMatchObject({ inflight: 1, queued: 3, billed: 1 });
  await core.wait(1000);
  expect(exchanges.map(({ status, closedAt, queuedMs }) => [status, closedAt, queuedMs])).toEqual([
    [200, 100, undefined],
    [200, 200, 100],
    [200, 300, 200],
    [503, 250, 250],
    [503, 0, undefined],
  ]);
});

test.each([
  [{ afterDisconnect: 'continue' }, [0, 150, 300], 330, 110],
  [{ afterDisconnect: 'stop' }, [0, undefined, 150], 220, 0],
  [{ like: 'vllm' }, [0, undefined, 150], 220, 0],
  [{ like: 'llama.cpp' }, [0, 150, 200], 320, 100],
])('a client leaves the queue under %j', async (keys, startedAt, billed, abandoned) => {
  const queue = keys.like ? undefined : {};
  const core = coreOf({ concurrency: 1, firstTokenDelay: '50ms', queue, ...keys });
  const exchanges = herd(core, 3);
  exchanges[1].leave();
  await core.wait(1000);
  expect(starts(exchanges)).toEqual(startedAt);
  expect(core.provider.report().billed_tokens).toBe(billed);
  expect(core.provider.ledger.abandonedTokens).toBe(abandoned);
});

test('only the tokens made after a client left count as abandoned', async () => {
  const core = coreOf({ concurrency: 1, queue: {} });
  const [exchange] = herd(core, 1);
  await core.wait(35);
  exchange.leave();
  await core.wait(100);
  expect(core.provider.ledger.abandonedTokens).toBe(7);
});

test('a rate limit refuses as a request arrives, unless the queue waits for it', async () => {
  const limits = { rpm: 120, per: '1s' };
  const refusing = coreOf({ concurrency: 1, limits, queue: {} });
  const waiting = coreOf({ limits, queue: { forLimits: true } });
  const [refused, delayed] = [herd(refusing, 4), herd(waiting, 4)];
  await refusing.wait(2000);
  await waiting.wait(2000);
  expect(refused.map(({ status }) => status)).toEqual([200, 200, 429, 429]);
  expect(starts(delayed)).toEqual([0, 0, 500, 1000]);
});

test('a request that can never fit is refused at once', () => {
  const { send } = coreOf({ limits: { tpm: 500 }, batching: { memory: 1000 }, queue: { forLimits: true } });
  expect(send(scriptOf(1, 600)).refusal).toMatchObject({ status: 429, tooLarge: true });
  expect(send(scriptOf(2, 995)).refusal).toMatchObject({ status: 400, message: /1005 tokens.*holds 1000/ });
});

test('memory bounds the tokens held, and a small request does not overtake a large one', async () => {
  const core = coreOf({ batching: { memory: 250 }, queue: {} });
  const exchanges = [100, 100, 100, 5].map((input, id) => core.send(scriptOf(id, input)).exchange);
  await core.wait(1000);
  expect(starts(exchanges)).toEqual([0, 0, 100, 100]);
  expect(herd(coreOf({ batching: { memory: 250 } }), 3).map(({ status }) => status)).toEqual([200, 200, 429]);
});

test('a repeated idempotency key shares the place of the request that waits', async () => {
  const core = coreOf({ concurrency: 1, queue: { max: 1 }, afterDisconnect: 'stop' });
  herd(core, 1);
  const keyed = () => core.send(scriptOf(7), { idempotency: { key: 'k', fingerprint: 'f' } }).exchange;
  const [first, second] = [keyed(), keyed()];
  first.leave();
  await core.wait(1000);
  expect(second).toMatchObject({ status: 200, replayed: true, closedAt: 200 });
  expect(core.provider.report().billed).toBe(2);
});

test('a long queue of answers that take no time drains without recursion', async () => {
  const core = coreOf({ concurrency: 1, queue: {} });
  herd(core, 1);
  for (let id = 1; id <= 20_000; id++) core.send(scriptOf(id, 1, 0));
  await core.wait(200);
  expect(core.provider.report()).toMatchObject({ billed: 20_001, queued: 0, inflight: 0 });
});

test.each([
  [{ queue: {} }, 'queue: has nothing to wait for'],
  [{ queue: {}, limits: { rpm: 60 } }, 'queue: has nothing to wait for'],
  [{ queue: { forLimits: true }, concurrency: 1 }, 'forLimits: has no limit to wait for'],
])('refuses %j', (settings, message) => {
  expect(() => coreOf(settings)).toThrow(message);
});

const ms = (min, max) => fc.integer({ min, max }).map((tens) => `${tens * 10}ms`);
const some = (keys, requiredKeys = []) => fc.record(keys, { requiredKeys, noNullPrototype: true });
const half = fc.constant(0.5);
const anyProvider = some(
  {
    concurrency: fc.integer({ min: 1, max: 4 }),
    queue: some({ max: fc.nat(6), timeout: ms(1, 60), forLimits: fc.boolean() }),
    limits: some({ rpm: fc.constantFrom(120, 6000), per: fc.constant('1s'), refund: fc.boolean() }, ['rpm']),
    batching: some({ perRequest: ms(0, 2), perInputToken: fc.constant('1ms'), memory: fc.constant(100) }),
    afterDisconnect: fc.constantFrom('continue', 'stop', 'prompt'),
    tokenDelay: fc.constantFrom('0ms', '10ms', { distribution: 'exponential', mean: '10ms' }),
    firstTokenDelay: ms(0, 5),
    gateway: some({ timeout: ms(5, 50) }),
    faults: fc.array(
      fc.oneof(
        fc.record({ stream: fc.constantFrom(...streamBreak.options), rate: half }),
        fc.record({ pause: ms(1, 20), after: fc.nat(9), keepAlive: ms(1, 5), rate: half }),
        fc.record({ slow: fc.constant(3), rate: half }),
      ),
      { maxLength: 2 },
    ),
  },
  ['concurrency', 'queue', 'limits'],
);
const anyRequest = some(
  {
    gapMs: fc.nat(5).map((tens) => tens * 10),
    input: fc.integer({ min: 1, max: 90 }),
    output: fc.nat(20),
    stream: fc.boolean(),
    leavesAfterMs: fc.constantFrom(0, 30, 200, 100_000),
    key: fc.constantFrom('a', 'b'),
  },
  ['gapMs', 'input', 'output', 'stream', 'leavesAfterMs'],
);

test('every request leaves the queue in exactly one way, in order, and nothing leaks', async () => {
  const property = async (settings, requests) => {
    const { provider, clock, send, wait } = coreOf(settings);
    const { admission, ledger } = provider;
    const sent = [];
    for (const [id, { gapMs, input, output, stream, leavesAfterMs, key }] of requests.entries()) {
      await wait(gapMs);
      const idempotency = key && { key, fingerprint: '' };
      const { exchange, endings } = send(scriptOf(id, input, output), { stream, idempotency });
      const request = { exchange, endings, waited: exchange.isWaiting, key, hasLeft: false };
      sent.push(request);
      clock.after(leavesAfterMs, () => {
        request.hasLeft = exchange.closedAt === undefined;
        exchange.leave();
      });
      expect(provider.inflight).toBeLessThanOrEqual(settings.concurrency);
      expect(provider.queued).toBeLessThanOrEqual(settings.queue.max ?? Infinity);
      expect(admission.memoryHeld).toBeLessThanOrEqual(admission.memory);
    }
    await wait(10_000_000);

    expect([provider.inflight, provider.queued, admission.memoryHeld, clock.pendingTimers]).toEqual([
      0, 0, 0, 0,
    ]);
    for (const { exchange, endings, waited, hasLeft } of sent) {
      expect(endings.length + Number(hasLeft)).toBe(1);
      expect(exchange.queuedMs !== undefined).toBe(waited);
      if (waited)
        expect(exchange.queuedMs).toBeLessThan((provider.settings.queue.timeout ?? Infinity) + 1e-6);
    }
    const served = sent.map(({ exchange }) => exchange).filter((each) => each.generation && !each.replayed);
    expect(starts(served)).toEqual(starts(served).toSorted((a, b) => a - b));
    expect(ledger.billed).toBe(served.length);
    expect(ledger.outputTokens).toBe(served.reduce((sum, each) => sum + each.generation.outcome.tokens, 0));
  };
  const requests = fc.array(anyRequest, { minLength: 3, maxLength: 12 });
  await fc.assert(fc.asyncProperty(anyProvider, requests, property), { seed: 1, numRuns: 400 });
});
