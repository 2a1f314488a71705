import { expect, test } from 'vitest';
import { Budget } from '../search/budget.ts';
import { Sample, totalViolation } from '../search/sample.ts';
import { execute } from '../search/testing/execute.ts';
import { NO_ERRORS, problemWith, resultWith } from './testing/search.ts';

function erlangB(load, slots) {
  return slots === 0 ? 1 : 1 / (1 + slots / (load * erlangB(load, slots - 1)));
}

test("the fewest slots for a loss of 7% are Erlang B's, and hold on further seeds", async () => {
  const keys = {
    runs: 10,
    provider: { tokenDelay: '100ms' },
    workload: { poisson: { perSecond: 2, for: '100s' }, outputTokens: 10 },
    arms: { ours: {} },
    expect: [{ metric: 'error_rate', max: '7%', over: 'mean' }],
    tune: { vary: { 'provider.concurrency': { min: 1, max: 40 } }, minimize: 'provider.concurrency' },
  };
  const { best } = await resultWith(keys, 200);
  const slots = best['provider.concurrency'];
  expect([erlangB(2, slots - 1) > 0.07, erlangB(2, slots) <= 0.07]).toEqual([true, true]);

  const problem = await problemWith(keys);
  const further = new Sample(problem, best, 99);
  await new Budget(problem, execute, 30).extend([further], 30);
  expect(totalViolation(further.excesses())).toBe(0);
});

test("it reaches a grid's best with a tenth of its runs, where two settings must move together", async () => {
  // 24 jobs of 780 ms end within 3.2 s only if gate and provider both take 6, and a wider gate is refused.
  const range = { min: 1, max: 24 };
  for (const seed of [1, 2, 3]) {
    const { best } = await resultWith(
      {
        seed,
        provider: { concurrency: 24 },
        workload: { herd: 24 },
        arms: { ours: { gate: 24 } },
        expect: [NO_ERRORS, { metric: 'wall_ms', max: '3.2s' }],
        tune: {
          vary: { 'arms.ours.gate': range, 'provider.concurrency': range },
          minimize: 'provider.concurrency',
        },
      },
      (24 * 24 * 5) / 10,
    );
    expect(best).toEqual({ 'arms.ours.gate': 6, 'provider.concurrency': 6 });
  }
});
