// The way into this folder: an experiment's tables become Vega-Lite specifications. Nothing here needs Node.

import type { Evaluation } from '../../engine/evaluate.ts';
import type { Theme } from '../../engine/results/figure.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { recordFor } from '../../engine/scenario/record.ts';
import type { Wording } from '../wording/wording.ts';
import { type Composed, compose } from './chart/chart.ts';
import { inTheme } from './chart/recolour.ts';
import { type StyledArm, styleArms } from './data/arms.ts';
import { Experiment } from './data/experiment.ts';
import { type RecordedRows, rowsInMemory } from './data/recorded-rows.ts';
import { chartsOf } from './forms/forms.ts';

export { Wording } from '../wording/wording.ts';

export interface FigureSpec extends Composed {
  name: string;
}

/** Each figure that the scenario lists, in turn. `words` brings the language, the text measurer and the size. */
export async function* figureSpecs(
  experiment: Experiment,
  words: Wording,
  theme: Theme = 'light',
): AsyncGenerator<FigureSpec> {
  for await (const [{ name }, chart] of chartsOf(experiment, words)) {
    const composed = compose(words, chart);
    yield { name, ...composed, spec: inTheme(composed.spec, theme) };
  }
}

/** For results that have no folder. `recorded` holds one run of each arm, best the same one. */
export function experimentOf(plan: Plan, evaluation: Evaluation, recorded: RecordedRows): Experiment {
  const record = recordFor(plan, evaluation.warnings);
  return new Experiment(record, styleArms([record])[0] as StyledArm[], evaluation, rowsInMemory(recorded));
}
