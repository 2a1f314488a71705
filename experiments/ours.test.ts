import { expect, test } from 'vitest';
import { planWith, tablesOf } from '../engine/scenario/testing/scenarios.ts';
import agents from './agents.ts';

test('the bills of agents are those of the arithmetic, for the same 100 turns', async () => {
  const settings = ['runs=1', 'workload.inputTokens=2000', 'workload.users.turns=20'];
  const { runs } = await tablesOf(await planWith(agents, ...settings));
  // Turn k sends k prompts and k - 1 answers. All but the last of each were in the turn before.
  const input = 2000 * 210 + 150 * 190;
  const written = 2000 * 20 + 150 * 19;
  const bill = (inputAtFullPrice) => (5 * (3 * inputAtFullPrice + 15 * 150 * 20)) / 1e6;
  expect(runs.map(({ jobs }) => jobs)).toEqual([100, 100, 100, 100]);
  expect(Object.fromEntries(runs.map(({ arm, cost }) => [arm, cost]))).toMatchObject({
    none: expect.closeTo(bill(input), 4),
    warm: expect.closeTo(bill(1.25 * written + 0.1 * (input - written)), 4),
    cold: expect.closeTo(bill(1.25 * input), 4),
  });
});
