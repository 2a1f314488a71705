import type { Figure } from '../../../engine/results/figure.ts';
import type { Point } from '../../../engine/results/point.ts';
import type { Wording } from '../../wording/wording.ts';
import type { Chart } from '../chart/chart.ts';
import type { StyledArm } from '../data/arms.ts';
import { type DrawnRun, readDrawnRuns } from '../data/drawn-run.ts';
import type { Experiment } from '../data/experiment.ts';
import { answers } from './answers.ts';
import { attempts } from './attempts.ts';
import { backlog } from './backlog.ts';
import { backoff } from './backoff.ts';
import { billing } from './billing.ts';
import { cost } from './cost.ts';
import { endings } from './endings.ts';
import type { FormInput } from './form-input.ts';
import { herd } from './herd.ts';
import { latency } from './latency.ts';
import { load } from './load.ts';
import { outcomes } from './outcomes.ts';
import { providers } from './providers.ts';
import { queue } from './queue.ts';
import { runs } from './runs.ts';
import { slots } from './slots.ts';
import { sweep } from './sweep.ts';
import { titled } from './titled.ts';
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
  outcomes,
  answers,
  backoff,
  providers,
  queue,
};

const MOST_ARMS = 24;

/** Each of the experiment's figures in turn. Those at one sweep point share a reading of attempts.csv. */
export async function* chartsOf(experiment: Experiment, wording: Wording): AsyncGenerator<[Figure, Chart]> {
  const readings = new Map<string, DrawnRun[]>();
  for (const figure of experiment.record.scenario.figures) {
    const wanted = armsOf(experiment, figure);
    const arms = wanted.slice(0, MOST_ARMS);
    const drawnAt = async (point: Point): Promise<DrawnRun[]> => {
      const key = JSON.stringify([point, arms.map(({ name }) => name)]);
      const drawn = readings.get(key) ?? (await readDrawnRuns(experiment, point, arms));
      readings.set(key, drawn);
      return drawn;
    };
    const input = { experiment, figure, arms, drawnAt, words: wording };
    // `--set` can leave a sweep with a single point, through which there is no line.
    const form = figure.form === 'sweep' && experiment.points.length === 1 ? 'runs' : figure.form;
    const chart = await FORMS[form](input);
    chart.description.unshift(wording.say(`describe.${form}`));
    if (arms.length < wanted.length)
      chart.caption.push(wording.say('caption.some-arms', { shown: arms.length, all: wanted.length }));
    yield [figure, titled({ ...input, arms: wanted }, chart)];
  }
}

/** `--set` can remove the arms that a figure names. */
function armsOf({ arms }: Experiment, figure: Figure): StyledArm[] {
  const named = (figure.arms ?? []).flatMap((name) => arms.find((arm) => arm.name === name) ?? []);
  return named.length > 0 ? named : arms;
}
