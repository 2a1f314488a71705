import { expect, test } from 'vitest';
import { runWork } from '../engine/run/testing/work.ts';
import { runScenario } from '../runner/run-scenario.ts';
import envelopeGaps from './envelope-gaps.ts';
import morningQueue from './morning-queue.ts';
import workClasses from './work-classes.ts';

test.each([morningQueue, workClasses, envelopeGaps])(
  '$name bears out its claims, and is small enough for real sockets',
  async ({ name, claims }) => {
    const result = await runScenario(name);
    expect(result.claims.map(({ id, verdict }) => [id, verdict])).toEqual(
      claims.map(({ id }) => [id, 'reproduced']),
    );
    expect(Math.max(...result.runs.map(({ wall_ms }) => wall_ms))).toBeLessThan(12_000);
    expect(Math.max(...result.runs.map(({ requests }) => requests))).toBeLessThan(300);
  },
);

// Only findings that a slow machine cannot change.
test('over real sockets, logging loses work, and a full envelope loses none through a rush or a crash', async () => {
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
