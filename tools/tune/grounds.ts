// Gathers all that `run` would say beside the figures of a set of settings, so that a search drops none of it.

import { evaluate } from '../../engine/evaluate.ts';
import { runsOf } from '../../engine/executor.ts';
import { planWarnings } from '../../engine/judge/plan-warnings.ts';
import type { Warning } from '../../engine/results/manifest-warnings.ts';
import type { Point } from '../../engine/results/point.ts';
import type { Premise } from '../../engine/results/premise.ts';
import type { Subject } from './problem.ts';
import type { Sample } from './sample.ts';

/** Without a sample of these settings, the warnings are those that need no run. */
export async function listGrounds(
  subject: Subject,
  settings: Point,
  sample?: Sample,
): Promise<{ warnings: Warning[]; restsOn: Premise[] }> {
  const plan = await subject.planWith(settings);
  if (!sample) return { warnings: planWarnings(plan), restsOn: plan.restsOn };
  const runs = plan.cells.flatMap((cell) => runsOf(cell, 'virtual', sample.trials.length));
  const results = plan.cells.flatMap((_, cell) => sample.resultsAt(cell));
  const { warnings } = await evaluate(plan, async () => results, runs);
  return { warnings, restsOn: plan.restsOn };
}
