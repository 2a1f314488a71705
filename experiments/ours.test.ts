import { expect, test } from 'vitest';
import { planWith, tablesOf } from '../engine/scenario/testing/scenarios.ts';
import agents from './agents.ts';

test('the bills of agents are those of the arithmetic, for the same 100 turns', async () => {
  const settings = ['runs=1', 'workload.inputTokens=2000', 'workload.users.turns=20'];
  const { runs } = await tablesOf(await planWith(agents, ...settings));
  // Turn k sends the shared prompt, k prompts and k - 1 answers. All but the last of each were in the turn before.
  const input = 5 * (2000 * 20 + 2000 * 210 + 150 * 190);
  const written = 2000 + 5 * (2000 * 20 + 150 * 19);
  const bill = (inputAtFullPrice) => (3 * inputAtFullPrice + 15 * 150 * 100) / 1e6;
  // In the short cache only the shared prompt lasts, for as long as some user has sent it within a minute.
  const stillWarm = runs.find(({ arm }) => arm === 'cold').cached_tokens;
  expect(stillWarm % 2000).toBe(0);
  expect(stillWarm / 2000).toBeGreaterThan(50);
  expect(stillWarm / 2000).toBeLessThan(100);
  expect(runs.map(({ jobs }) => jobs)).toEqual([100, 100, 100, 100]);
  expect(Object.fromEntries(runs.map(({ arm, cost }) => [arm, cost]))).toMatchObject({
    none: expect.closeTo(bill(input), 4),
    warm: expect.closeTo(bill(1.25 * written + 0.1 * (input - written)), 4),
    cold: expect.closeTo(bill(1.25 * (input - stillWarm) + 0.1 * stillWarm), 4),
  });
});
