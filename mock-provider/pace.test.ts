import { sampleCorrelation } from 'simple-statistics';
import { expect, test } from 'vitest';
import { meanGenerationMs } from './pace.ts';
import { coreOf, scriptOf } from './testing/core.ts';
import { onStage } from './testing/stage.ts';

const VARYING = {
  firstTokenDelay: { distribution: 'quantiles', p50: '20ms', p95: '80ms' },
  tokenDelay: { distribution: 'uniform', min: '1ms', max: '5ms' },
};
const paceOf = ({ leadMs, tokenDelay }) => [leadMs, tokenDelay];

test("a job's times depend on nothing else that is sent, and its retry draws afresh", async () => {
  const [alone, crowded] = [coreOf(VARYING), coreOf(VARYING)];
  crowded.send(scriptOf(1));
  await crowded.wait(500);
  const job = scriptOf(7);
  const first = paceOf(alone.send(job).schedule);
  expect(paceOf(crowded.send(scriptOf(7)).schedule)).toEqual(first);
  expect(paceOf(alone.send(job).schedule)).not.toEqual(first);
});

test('requests with no script draw both times from their distributions, independently', () => {
  const { send } = coreOf(VARYING);
  const paces = Array.from({ length: 4000 }, () => paceOf(send(undefined, { inputTokens: 1 }).schedule));
  const [leads, delays] = [0, 1].map((index) => paces.map((pace) => pace[index]));
  expect(leads.filter((ms) => ms <= 20).length / 4000).toBeCloseTo(0.5, 1);
  expect(delays.filter((ms) => ms <= 2).length / 4000).toBeCloseTo(0.25, 1);
  expect(Math.abs(sampleCorrelation(leads, delays))).toBeLessThan(0.05);
});

test('both clocks give a job the same times, and the real one keeps to them', async () => {
  const play = (transport) =>
    onStage({ transport, dialect: 'openai' }, VARYING, async ({ client, exchanges }) => {
      await Promise.all(Array.from({ length: 8 }, () => client()()));
      return exchanges
        .toSorted((a, b) => a.script.id - b.script.id)
        .map(({ generation, arrivedAt, closedAt }) => [paceOf(generation.schedule), closedAt - arrivedAt]);
    });
  const [virtual, real] = [await play('direct'), await play('http')];
  expect(real.map(([pace]) => pace)).toEqual(virtual.map(([pace]) => pace));
  for (const [index, [, ms]] of real.entries()) expect(ms).toBeGreaterThan(virtual[index][1] - 0.001);
});

test('a longer prompt delays the first token', () => {
  const { send, provider } = coreOf({ firstTokenDelay: '100ms', inputTokenDelay: '0.05ms' });
  const { generation } = send(scriptOf(1, 4000)).exchange;
  expect([generation.timeOf(1), generation.endsAt]).toEqual([310, 400]);
  expect(meanGenerationMs(provider.settings, 4000, 10)).toBe(400);
});

test.each([
  [[{ slow: 4 }, { slow: 9 }, { status: 503, rate: 0.25 }, { stream: 'close' }]],
  [[{ status: 503, rate: 0.25 }, { stream: 'close' }, { slow: 4 }, { slow: 9 }]],
])('a slow spell combines with other faults, in any order: %j', (faults) => {
  const { send } = coreOf({ firstTokenDelay: '100ms', faults });
  const served = Array.from({ length: 2000 }, (_, id) => send(scriptOf(id)).schedule).filter(Boolean);
  expect(served.length / 2000).toBeCloseTo(0.75, 1);
  expect(new Set(served.map((each) => `${paceOf(each)} ${each.ending}`))).toEqual(new Set(['400,40 close']));
});

test('a slow spell slows every request that starts in it, retries too', async () => {
  const { send, wait } = coreOf({ firstTokenDelay: '100ms', faults: [{ slow: 4, until: '2s' }] });
  const job = scriptOf(1);
  const paces = [];
  for (let second = 0; second < 3; second++) {
    paces.push(paceOf(send(job).schedule));
    await wait(1000);
  }
  expect(paces).toEqual([
    [400, 40],
    [400, 40],
    [100, 10],
  ]);
});
