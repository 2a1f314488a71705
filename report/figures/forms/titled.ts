import type { Figure } from '../../../engine/results/figure.ts';
import { nameAssignment } from '../../wording/settings.ts';
import { capitalised } from '../../wording/wording.ts';
import type { Chart } from '../chart/chart.ts';
import { type FormInput, namePoint, pointsToDraw } from './form-input.ts';
import { untoldShortfalls } from './shortfall.ts';

const SHOW_EVERY_POINT: Figure['form'][] = ['runs', 'outcomes', 'providers', 'cost', 'sweep'];
const LONGEST_SETTING = 80;

/** The scenario's own title and caption stand only at its own parameters. Otherwise the runs give the title. */
export function titled(input: FormInput, chart: Chart): Chart {
  const { experiment, figure, words } = input;
  const isOnePoint = !SHOW_EVERY_POINT.includes(figure.form);
  const point = experiment.pointAt(figure.at);
  const points = figure.form === 'sweep' ? experiment.points : isOnePoint ? [point] : pointsToDraw(input);
  const computed = [chart.title, ...untoldShortfalls(input, points, chart.title)];
  if (experiment.settings.length > 0) {
    const short = (text: string): string =>
      text.length > LONGEST_SETTING ? `${text.slice(0, LONGEST_SETTING)}…` : text;
    const settings = words.list(experiment.settings.map((text) => nameAssignment(words, short(text))));
    const changed = words.say('finding.changed', { settings });
    return figure.title
      ? { ...chart, title: words.titleClauses([...computed, changed]) }
      : {
          ...chart,
          title: words.titleClauses(computed),
          caption: [`${capitalised(changed)}.`, ...chart.caption],
        };
  }
  const caption = [
    figure.caption && words.local(figure.caption),
    // A computed title names its sweep point by itself.
    figure.title &&
      isOnePoint &&
      experiment.points.length > 1 &&
      words.say('caption.at', { point: namePoint(input, point) }),
  ].filter((sentence) => typeof sentence === 'string');
  return {
    ...chart,
    title: figure.title
      ? words.local(figure.title).replace(/([;؛]) /g, '$1\n')
      : words.titleClauses(computed),
    caption: [...caption, ...chart.caption],
  };
}
