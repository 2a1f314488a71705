import * as z from 'zod';
import { check } from '../../lib/input/check.ts';
import { sourceGiven } from '../../runner/scenario/find.ts';
import { withWarmPool } from '../../runner/suite/in-memory.ts';
import { tuneInFolder } from './folder.ts';
import { loadProblem } from './load.ts';
import type { TuneResult } from './result.ts';
import { budgetFor, tune } from './tune.ts';

export const tuneOptions = z.strictObject({
  /** The most runs to make. */
  budget: z.int().min(1).optional(),
  seed: z.int().optional(),
  /** Keeps best.yaml, candidates.csv and the page here. */
  out: z.string().min(1).optional(),
});

export async function tuneScenario(
  scenario: string | object,
  options: z.input<typeof tuneOptions> = {},
): Promise<TuneResult> {
  const { budget: wanted, seed, out } = check(tuneOptions, options);
  const source = await sourceGiven(scenario);
  return withWarmPool(async (pool) => {
    const problem = await loadProblem(source, { seed }, pool.rehearse);
    const budget = budgetFor(problem, wanted);
    const { result } = out
      ? await tuneInFolder(problem, pool.execute, { dir: out, earlier: 'refuse', budget })
      : await tune(problem, pool.execute, budget);
    return result;
  });
}
