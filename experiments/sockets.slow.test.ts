import { describe, expect, test } from 'vitest';
import { runWork } from '../engine/run/testing/work.ts';
import { findSource } from '../runner/scenario/find.ts';
import { loadPlan } from '../runner/scenario/load.ts';
import { runOnClock } from '../runner/stages/choose.ts';
import envelopeGaps from './envelope-gaps.ts';
import morningQueue from './morning-queue.ts';

describe.concurrent('on real sockets', () => {
  const COUNTS = [
    'completed',
    'degraded',
    'failed',
    'requests',
    'rejected',
    'billed',
    'chunks',
    'truncated',
    'partial',
    'network_errors',
  ];

  test.each([
    ['streaming', 'blocking'],
    ['streaming', 'streaming'],
    ['triage', 'triage'],
    ['gate', 'gate'],
    ['truncation', 'max-tokens'],
    ['truncation', 'clean-close'],
    ['truncation', 'reset'],
    ['broken-stream', 'restart'],
    ['broken-stream', 'keep'],
  ])('%s, %s has the counts of the virtual clock, and is no faster', async (name, arm) => {
    const cell = (await loadPlan(await findSource(name))).cells.findLast(({ armName }) => armName === arm);
    const still = { ...cell, network: { latency: 0, dispatch: 0 } };
    const [virtual, real] = [await runOnClock(still, 'virtual', 1), await runOnClock(cell, 'real', 1)];
    // A reset discards what the client has not read yet, and on a busy machine that can be all of the text.
    const counts =
      arm === 'reset' ? COUNTS.filter((count) => !['chunks', 'partial'].includes(count)) : COUNTS;
    for (const count of counts) expect(real.metrics[count], count).toBe(virtual.metrics[count]);
    expect(real.metrics.wall_ms).toBeGreaterThanOrEqual(virtual.metrics.wall_ms);
  });
});

// Only findings that a slow machine cannot change.
test.concurrent('over real sockets, logging loses work, and a full envelope loses none through a rush or a crash', async () => {
  const onSockets = async ({ provider, workload, crashes, arms }, arm) =>
    (await runWork({ provider, workload, ...(crashes && { crashes }) }, arms[arm], 'real')).metrics;
  const [dropped, ...kept] = await Promise.all([
    onSockets(morningQueue, 'log-and-drop'),
    onSockets(morningQueue, 'queue'),
    onSockets(envelopeGaps, 'full'),
  ]);
  expect(dropped.lost).toBeGreaterThan(0);
  expect(dropped).toMatchObject({ lost: dropped.rejected, failed: 0, pending: 0 });
  for (const metrics of kept) expect(metrics).toMatchObject({ completed: metrics.jobs, lost: 0 });
  expect(kept[1].repeated_side_effects).toBe(0);
});
