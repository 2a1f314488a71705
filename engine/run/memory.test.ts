import { expect, test } from 'vitest';
import { MESSAGE_LOOP } from '../../lib/time/event-loop.ts';
import { planWith, refusal } from '../scenario/testing/scenarios.ts';
import { runOnce } from './run.ts';
import { virtualStage } from './stage.ts';

test('a herd that fills the memory takes no further job, and the run names the remedy', async () => {
  const { cells } = await planWith({ workload: { herd: 50_000 } });
  let accepted = 0;
  const recorder = { attempt() {}, job: () => accepted++ };
  const run = runOnce(cells[0], virtualStage(MESSAGE_LOOP), 1, { recorder, isShortOfMemory: () => true });
  expect(await refusal(run)).toMatch(/memory is full after 10,000 jobs.*spread their arrivals/);
  expect(accepted).toBe(10_000);
});
