import type { Figure } from '../../../lib/results/figure.ts';
import type { Point } from '../../../lib/results/point.ts';
import type { Chart } from '../chart/chart.ts';
import { type DrawnRun, readDrawnRuns } from '../data/drawn-run.ts';
import type { Experiment } from '../data/experiment.ts';
import type { Wording } from '../wording/wording.ts';
import { attempts } from './attempts.ts';
import { backlog } from './backlog.ts';
import { billing } from './billing.ts';
import { cost } from './cost.ts';
import { endings } from './endings.ts';
import type { FormInput } from './form-input.ts';
import { herd } from './herd.ts';
import { latency } from './latency.ts';
import { load } from './load.ts';
import { runs } from './runs.ts';
import { slots } from './slots.ts';
import { sweep } from './sweep.ts';
import { words } from './words.ts';

const FORMS: Record<Figure['form'], (input: FormInput) => Promise<Chart>> = {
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

/** Each of the experiment's figures in turn. Those at one sweep point share a reading of attempts.csv. */
export async function* chartsOf(experiment: Experiment, wording: Wording): AsyncGenerator<[Figure, Chart]> {
  const arms = experiment.arms.slice(0, MOST_ARMS);
  const readings = new Map<Point, DrawnRun[]>();
  const drawnAt = async (point: Point): Promise<DrawnRun[]> => {
    const drawn = readings.get(point) ?? (await readDrawnRuns(experiment, point, arms));
    readings.set(point, drawn);
    return drawn;
  };
  for (const figure of experiment.record.scenario.figures) {
    // `--set` can leave a sweep with a single point, through which there is no line.
    const form = figure.form === 'sweep' && experiment.points.length === 1 ? 'runs' : figure.form;
    const chart = await FORMS[form]({ experiment, figure, arms, drawnAt, words: wording });
    if (arms.length < experiment.arms.length)
      chart.caption.push(
        wording.say('caption.some-arms', { shown: arms.length, all: experiment.arms.length }),
      );
    yield [figure, chart];
  }
}
