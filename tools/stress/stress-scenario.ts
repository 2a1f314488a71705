import * as z from 'zod';
import { TROUBLE_NAMES } from '../../engine/scenario/survive.ts';
import { check } from '../../lib/input/check.ts';
import { sourceGiven } from '../../runner/scenario/find.ts';
import { withWarmPool } from '../../runner/suite/in-memory.ts';
import { stressInFolder } from './folder.ts';
import { loadStressPlan } from './load.ts';
import type { StressResult } from './result.ts';
import { chooseScope, stress } from './stress.ts';

const troubles = z.array(z.enum(TROUBLE_NAMES)).min(1).optional();

export const stressOptions = z.strictObject({
  only: troubles,
  /** Two troubles to try against each other, on a grid. */
  map: troubles,
  /** The most runs to make. */
  budget: z.int().min(1).optional(),
  seed: z.int().optional(),
  /** Keeps the breaks, the figures and the page here. */
  out: z.string().min(1).optional(),
});

export async function stressScenario(
  scenario: string | object,
  options: z.input<typeof stressOptions> = {},
): Promise<StressResult> {
  const { seed, out, ...choices } = check(stressOptions, options);
  const source = await sourceGiven(scenario);
  return withWarmPool(async (pool) => {
    const plan = await loadStressPlan(source, { seed }, pool.rehearse);
    const scope = chooseScope(plan, choices);
    if (out) return stressInFolder(plan, pool.execute, scope, { dir: out, earlier: 'refuse' });
    return (await stress(plan, pool.execute, scope)).result;
  });
}
