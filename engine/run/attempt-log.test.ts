import { expect, test } from 'vitest';
import { MESSAGE_LOOP } from '../../lib/time/event-loop.ts';
import { planOf } from '../scenario/plan.ts';
import { sourceOf } from '../scenario/source.ts';
import { runOnce } from './run.ts';
import { virtualStage } from './stage.ts';

test("a backoff that ended at an open breaker is not put down to the envelope's next attempt", async () => {
  const arm = {
    retry: { backoff: 'constant', base: '100ms' },
    breaker: { window: 1, cooldown: '1s' },
    envelope: {
      signal: ['breaker'],
      disposition: { kind: 'retry', wait: '2s', attempts: 3, destination: 'review' },
      gaps: ['preserve', 'pending'],
    },
  };
  const scenario = {
    provider: { faults: [{ status: 500, first: 1 }] },
    workload: { herd: 1 },
    arms: { arm },
  };
  const { cells } = await planOf(sourceOf(scenario, 's'));
  const rows = [];
  await runOnce(cells[0], virtualStage(MESSAGE_LOOP), 1, { recorder: { attempt: (row) => rows.push(row) } });
  expect(rows.map((row) => [row.sent_ms, row.wait_ms])).toEqual([
    [0, undefined],
    [2100, undefined],
  ]);
});
