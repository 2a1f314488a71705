import { expect, test } from 'vitest';
import { NODE_LOOP } from '../stages/node-loop.ts';
import { BatchingClock } from './batching-clock.ts';
import { runArm } from './testing/arms.ts';

test('only neighbours that are due together share a step', async () => {
  const clock = new BatchingClock(NODE_LOOP);
  const told = [];
  const tell = (name) => () => {
    told.push(name);
    queueMicrotask(() => told.push(`after ${name}`));
  };
  clock.batched.at(5, tell('a'));
  clock.batched.cancel(clock.batched.at(5, tell('cancelled')));
  clock.batched.at(5, tell('b'));
  clock.at(5, tell('plain'));
  clock.batched.at(5, () => {
    tell('c')();
    clock.batched.at(5, tell('meanwhile'));
  });
  clock.batched.at(6, tell('later'));
  await clock.run(clock.sleep(7));
  const alone = ['plain', 'c', 'meanwhile', 'later'].flatMap((name) => [name, `after ${name}`]);
  expect(told).toEqual(['a', 'b', 'after a', 'after b', ...alone]);
});

test.each([
  [{ gate: 3 }, { concurrency: 3 }],
  [{ retry: { backoff: 'exponential' } }, { concurrency: 3, retryAfter: 'exact' }],
  [{ timeout: { idle: '60ms', firstEvent: '1s' } }, {}],
  [{ timeout: { total: '780ms' } }, {}],
  [{ stream: false, timeout: { total: '780ms' } }, {}],
  [{}, { tokenDelay: '0ms', faults: [{ stream: 'reset' }] }],
])('ties fall for an SDK as for the built-in client: %j, %j', async (arm, provider) => {
  const scenario = { workload: { herd: 9 }, provider };
  const sdk = await runArm({ ...arm, client: 'openai', clientOptions: { maxRetries: 0 } }, scenario);
  expect(sdk).toEqual(await runArm(arm, scenario));
});
