import { expect, test } from 'vitest';
import { evaluate } from '../engine/evaluate.ts';
import { inMemory, planWith } from '../engine/scenario/testing/scenarios.ts';
import envelopeGaps from './envelope-gaps.ts';
import morningQueue from './morning-queue.ts';
import workClasses from './work-classes.ts';

test.each([morningQueue, workClasses, envelopeGaps])(
  '$name bears out its claims, and is small enough for real sockets',
  async (experiment) => {
    const result = await evaluate(await planWith(experiment), inMemory);
    expect(result.claims.map(({ id, verdict }) => [id, verdict])).toEqual(
      experiment.claims.map(({ id }) => [id, 'reproduced']),
    );
    expect(Math.max(...result.runs.map(({ wall_ms }) => wall_ms))).toBeLessThan(12_000);
    expect(Math.max(...result.runs.map(({ requests }) => requests))).toBeLessThan(300);
  },
);
