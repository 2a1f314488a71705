import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coreOf, scriptOf } from './testing/core.ts';

/** Sends each `[at, input, output]`, and gives the exchanges once all are over. */
async function play(settings, requests, more) {
  const core = coreOf(settings);
  const exchanges = [];
  for (const [id, [at, input, output]] of requests.entries())
    core.clock.at(at, () => {
      exchanges[id] = core.send(scriptOf(id, input, output), more).exchange;
    });
  await core.wait(100_000);
  return exchanges;
}
const ends = (exchanges) => exchanges.map(({ closedAt }) => Number(closedAt.toFixed(6)));

test('a request that is alone takes its lead, its prompt and its tokens in turn', async () => {
  const settings = { firstTokenDelay: '30ms', batching: { perRequest: '5ms', perInputToken: '0.5ms' } };
  const exchanges = await play(settings, [[0, 100, 10]]);
  expect(exchanges[0].generation.timeOf(1)).toBe(90);
  expect(ends(exchanges)).toEqual([180]);
});

test('speeds follow the load from moment to moment', async () => {
  // The first makes 5 tokens alone, 2 at 20 ms beside the second, and 3 alone.
  const requests = [
    [0, 1, 10],
    [50, 1, 2],
  ];
  expect(ends(await play({ batching: { perRequest: '10ms' } }, requests))).toEqual([120, 90]);
});

test('a prompt holds up the whole batch', async () => {
  const requests = [
    [0, 10, 10],
    [50, 200, 1],
  ];
  expect(ends(await play({ batching: { perInputToken: '1ms' } }, requests))).toEqual([310, 260]);
});

test('a pause takes plain time, and a slow fault multiplies the step', async () => {
  const batching = { perRequest: '10ms' };
  const pair = [
    [0, 1, 10],
    [0, 1, 10],
  ];
  expect(ends(await play({ batching, faults: [{ pause: '1s', after: 3 }] }, pair))).toEqual([1200, 1200]);
  expect(ends(await play({ batching, faults: [{ slow: 3 }] }, pair))).toEqual([600, 600]);
});

test('a generation that is stopped is billed for the reasoning that it had done', async () => {
  const core = coreOf({ batching: { perRequest: '10ms' }, afterDisconnect: 'stop' });
  const [first] = [1, 2].map((id) => core.send(scriptOf(id, 1, 10, { reasoningTokens: 20 })).exchange);
  await core.wait(150);
  first.leave();
  expect(first.generation.outcome.tokens).toBe(7);
});

test('an exact Retry-After is the next end at the present load', () => {
  const { send } = coreOf({ concurrency: 2, retryAfter: 'exact', batching: { perRequest: '10ms' } });
  expect([1, 2, 3].map((id) => send(scriptOf(id)).refusal?.waitMs)).toEqual([undefined, undefined, 200]);
});

/** The same model with no counter and no timers: every generation is moved on by a tick at a time. */
function endsByTicks(perRequest, perInputToken, requests, tickMs = 0.02) {
  const jobs = requests.map(([at, input, output]) => ({ at, input, left: output }));
  let heldMs = 0;
  for (let now = 0; jobs.some(({ end }) => !end); now += tickMs) {
    const running = jobs.filter(({ at, end }) => at <= now && !end);
    for (const job of running) {
      heldMs += job.input * perInputToken;
      job.input = 0;
    }
    if (heldMs > tickMs / 2) heldMs -= tickMs;
    else
      for (const job of running) {
        job.left -= tickMs / (10 + perRequest * (running.length - 1));
        if (job.left <= 0) job.end = now + tickMs;
      }
  }
  return jobs.map(({ end }) => end);
}

test('the counter gives the times that ticking every generation gives', async () => {
  const request = fc.tuple(fc.nat(200), fc.integer({ min: 1, max: 50 }), fc.integer({ min: 1, max: 12 }));
  const property = async (drawn, stream) => {
    // Off the grid, so that no prompt ties with the end of another request.
    const requests = drawn.map(([at, ...size], index) => [at + index * 0.37, ...size]);
    const batching = { perRequest: '3ms', perInputToken: '0.4ms' };
    const expected = endsByTicks(3, 0.4, requests);
    for (const [index, end] of ends(await play({ batching }, requests, { stream })).entries())
      expect(end).toBeCloseTo(expected[index], 0);
  };
  const requests = fc.array(request, { minLength: 2, maxLength: 6 });
  await fc.assert(fc.asyncProperty(requests, fc.boolean(), property), { seed: 1, numRuns: 30 });
});

test('a long answer sets no more timers than a short one', async () => {
  const timersFor = async (outputTokens) => {
    const { clock, send, wait } = coreOf({ tokenDelay: '1ms', batching: { perRequest: '1ms' } });
    const at = clock.at.bind(clock);
    let timers = 0;
    clock.at = (...args) => {
      timers++;
      return at(...args);
    };
    for (const id of [1, 2, 3]) send(scriptOf(id, 1, outputTokens), {}, 300_000);
    await wait(100_000);
    return timers;
  };
  expect(await timersFor(10_000)).toBe(await timersFor(10));
});
