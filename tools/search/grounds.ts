// Gathers all that `run` would say beside the figures of a set of settings, so that a search drops none of it.

import { evaluate } from '../../engine/evaluate.ts';
import { runsOf } from '../../engine/executor.ts';
import { planWarnings } from '../../engine/judge/plan-warnings.ts';
import { fewJobs } from '../../engine/judge/samples.ts';
import { groupBy, groupRows } from '../../engine/results/groups.ts';
import type { Warning } from '../../engine/results/manifest-warnings.ts';
import type { Metric } from '../../engine/results/metrics.ts';
import type { Point } from '../../engine/results/point.ts';
import type { Premise } from '../../engine/results/premise.ts';
import type { Sample } from './sample.ts';
import { countCalm } from './survive.ts';
import type { Testbed } from './testbed.ts';

/** Without a sample of these settings, the warnings are those that need no run. `shown` adds to the bounded metrics. */
export async function listGrounds(
  testbed: Testbed,
  settings: Point,
  sample?: Sample,
  shown: Metric[] = [],
): Promise<{ warnings: Warning[]; restsOn: Premise[] }> {
  const whole = await testbed.planWith(settings);
  const plan = { ...whole, cells: whole.cells.slice(0, countCalm(whole.cells)) };
  if (!sample) return { warnings: planWarnings(plan), restsOn: plan.restsOn };
  const runs = plan.cells.flatMap((cell) => runsOf(cell, 'virtual', sample.trials.length));
  const results = plan.cells.flatMap((_, cell) => sample.resultsAt(cell));
  const evaluation = await evaluate(plan, async () => results, runs);
  const rows =
    evaluation.classes.length > 0 ? groupBy(evaluation.classes, (row) => row.class) : [evaluation.runs];
  const warnings = [
    ...evaluation.warnings.filter(({ kind }) => kind !== 'few-jobs'),
    // A thin percentile matters only if the answer has it.
    ...fewJobs(
      [...new Set([...shown, ...plan.scenario.expect.map(({ metric }) => metric)])],
      rows.flatMap(groupRows),
      plan.scenario,
    ),
  ];
  return { warnings, restsOn: plan.restsOn };
}
