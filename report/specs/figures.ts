// The way into this folder: an experiment's tables become Vega-Lite specifications. Nothing here needs Node.

import type { Evaluation } from '../../engine/evaluate.ts';
import { limitsOf, type Plan } from '../../engine/scenario/plan.ts';
import type { ExperimentRecord } from '../../lib/results/manifest.ts';
import { type Composed, compose } from './chart/chart.ts';
import { type StyledArm, styleArms } from './data/arms.ts';
import { Experiment } from './data/experiment.ts';
import { type RecordedRows, rowsInMemory } from './data/recorded-rows.ts';
import { chartsOf } from './forms/forms.ts';
import type { Wording } from './wording/wording.ts';

export { Wording } from './wording/wording.ts';

export interface FigureSpec extends Composed {
  name: string;
}

/** Each figure that the scenario lists, in turn. `words` brings the language and the text measurer. */
export async function* figureSpecs(experiment: Experiment, words: Wording): AsyncGenerator<FigureSpec> {
  for await (const [{ name }, chart] of chartsOf(experiment, words)) yield { name, ...compose(words, chart) };
}

/** For results that have no folder. `recorded` holds each arm's median run by `wall_ms`, as captions say. */
export function experimentOf(plan: Plan, evaluation: Evaluation, recorded: RecordedRows): Experiment {
  const record: ExperimentRecord = {
    name: plan.name,
    status: 'finished',
    arguments: (plan.overrides.settings ?? []).flatMap(({ text }) => ['--set', text]),
    inputs: plan.inputs,
    limits: limitsOf(plan),
    warnings: evaluation.warnings,
    scenario: plan.resolved as ExperimentRecord['scenario'],
  };
  return new Experiment(record, styleArms([record])[0] as StyledArm[], evaluation, rowsInMemory(recorded));
}
