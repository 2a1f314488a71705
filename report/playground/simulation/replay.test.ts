import { expect, test } from 'vitest';
import { planOf } from '../../../engine/scenario/plan.ts';
import { sourceOf } from '../../../engine/scenario/source.ts';
import { BUILT_INS } from '../../../experiments/index.ts';
import { peakOf, STATES, stepAt } from '../replay.ts';
import { record } from './recording.ts';
import { replayOf } from './replay.ts';

async function replaysOf(scenario) {
  const replays = [];
  for (const cell of (await planOf(sourceOf(scenario, 's'))).cells) {
    const recording = await record(cell, 1, new AbortController().signal);
    const replay = replayOf(recording, (_, name) => name);
    replays.push({
      ...replay,
      jobs: replay.classes.flatMap(({ jobs }) => jobs),
      metrics: recording.result.metrics,
    });
  }
  return replays;
}
const storyOf = ({ states }) => states.times.map((time, index) => `${time} ${STATES[states.values[index]]}`);
/** One slot, and an answer whose two tokens come at 100 and 200 ms. */
const PAIR = { provider: { concurrency: 1, tokenDelay: '100ms' }, workload: { herd: 2, outputTokens: 2 } };

test('a refused client sleeps, and a gated one waits', async () => {
  const retry = { backoff: 'exponential', base: '300ms', retryAfter: 'ignore' };
  const [retrying, gated] = await replaysOf({ ...PAIR, arms: { a: { retry }, b: { gate: 1 } } });
  expect(storyOf(retrying.jobs[0])).toEqual(['0 sending', '100 receiving', '200 completed']);
  expect(storyOf(retrying.jobs[1])).toEqual(['0 sleeping', '300 sending', '400 receiving', '500 completed']);
  expect(retrying.jobs[1].refusals).toEqual([0]);
  expect([150, 250, 350, 500].map((time) => stepAt(retrying.providers[0].busy, time))).toEqual([1, 0, 1, 0]);
  expect(storyOf(gated.jobs[1])).toEqual(['0 waiting', '200 sending', '300 receiving', '400 completed']);
  expect([peakOf(gated.counts.waiting), peakOf(gated.counts.refused), gated.endMs]).toEqual([1, 0, 400]);
});

test("the provider's queue holds a request until its turn, even if its client has left", async () => {
  const provider = { ...PAIR.provider, queue: {} };
  const [{ providers }] = await replaysOf({ ...PAIR, provider, arms: { a: { timeout: { total: '50ms' } } } });
  expect([0, 150, 200].map((time) => stepAt(providers[0].queued, time))).toEqual([1, 1, 0]);
});

test('a job that the horizon cuts off stays as it was', async () => {
  const [{ jobs }] = await replaysOf({ ...PAIR, horizon: '150ms', arms: { a: { gate: 1 } } });
  expect(jobs.map(storyOf)).toEqual([['0 sending', '100 receiving'], ['0 waiting']]);
});

test('a large run draws a sample, and counts all', async () => {
  const [{ jobs, jobCount, counts }] = await replaysOf({ workload: { herd: 450 }, arms: { a: {} } });
  expect([jobs.length, jobCount, peakOf(counts.completed)]).toEqual([150, 450, 450]);
});

test('the sample has every class and the unluckiest client, and each class has its own counts', async () => {
  const workload = { classes: { many: { herd: 450 }, one: { herd: 1, from: '1h' } } };
  const [gated, refused] = await replaysOf({
    provider: { concurrency: 449 },
    workload,
    arms: { a: { gate: 1 }, b: {} },
  });
  for (const { unluckiest, jobs } of [gated, refused]) {
    expect(unluckiest).toBe(450);
    expect(jobs.slice(-3).map(({ id }) => id)).toEqual([448, 450, 451]);
  }
  expect(refused.classes.map(({ label, counts }) => [label, peakOf(counts.failed)])).toEqual([
    ['many', 1],
    ['one', 0],
  ]);
});

test.each(['herd-20', 'idempotency', 'broken-stream', 'truncation', 'morning-queue', 'envelope-gaps'])(
  'the animation of %s ends on the numbers of its row',
  async (name) => {
    for (const arm of await replaysOf(BUILT_INS.find((each) => each.name === name))) {
      const end = (steps) => stepAt(steps, arm.endMs);
      expect(arm.metrics).toMatchObject({
        jobs: arm.jobCount,
        requests: arm.sent.length,
        billed_tokens: end(arm.billedTokens),
        completed: end(arm.counts.completed),
        degraded: end(arm.counts.degraded),
        failed: end(arm.counts.failed),
        lost: end(arm.counts.lost),
      });
    }
  },
);
