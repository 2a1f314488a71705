import type { Figure } from '../../lib/results/figure.ts';
import type { Chart } from '../chart/chart.ts';
import type { Experiment } from '../folder/experiment.ts';
import type { Wording } from '../wording/wording.ts';
import { attempts } from './attempts.ts';
import { backlog } from './backlog.ts';
import { billing } from './billing.ts';
import { cost } from './cost.ts';
import { endings } from './endings.ts';
import { herd } from './herd.ts';
import { latency } from './latency.ts';
import { load } from './load.ts';
import { runs } from './runs.ts';
import { slots } from './slots.ts';
import type { Subject } from './subject.ts';
import { sweep } from './sweep.ts';
import { words } from './words.ts';

const FORMS: Record<Figure['form'], (subject: Subject) => Promise<Chart>> = {
  runs,
  sweep,
  latency,
  cost,
  words,
  herd,
  slots,
  attempts,
  billing,
  endings,
  load,
  backlog,
};

const MOST_ARMS = 24;

export async function chartOf(experiment: Experiment, figure: Figure, wording: Wording): Promise<Chart> {
  const arms = experiment.arms.slice(0, MOST_ARMS);
  // `--set` can leave a sweep with a single point, through which there is no line.
  const form = figure.form === 'sweep' && experiment.points.length === 1 ? 'runs' : figure.form;
  const chart = await FORMS[form]({ experiment, figure, arms, words: wording });
  if (arms.length < experiment.arms.length)
    chart.caption.push(wording.say('caption.some-arms', { shown: arms.length, all: experiment.arms.length }));
  return chart;
}
