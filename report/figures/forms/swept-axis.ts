import { type Point, type SweptValue, tableValue } from '../../../engine/results/point.ts';
import { namePath } from '../../wording/settings.ts';
import type { Wording } from '../../wording/wording.ts';
import { axis, type ChartAxis, pixels, withTicks } from '../chart/axis.ts';
import { widthOf } from '../chart/labels.ts';
import type { Layer } from '../chart/panel.ts';
import { LINE_HEIGHT, TEXT_STYLES } from '../chart/theme.ts';
import { type FormInput, isDuration } from './form-input.ts';

const NARROWEST_LABEL = 70;
const LABEL_GAP = 8;

export interface SweptAxis {
  x: ChartAxis;
  placeOf(point: Point): number;
  labels: Layer[];
}

/** Numbers and durations go on a scale. Any other values stand evenly apart, in the scenario's order. */
export function sweptAxis(
  { experiment, words }: FormInput,
  path: string,
  points: Point[],
  size: { width: number; height: number },
): SweptAxis {
  const values = points.map((point) => point[path] as SweptValue);
  const title = namePath(words, path);
  if (values.every((value) => typeof value === 'number')) {
    const unit = isDuration(experiment, path) ? 'ms' : values.every(Number.isInteger) ? 'count' : 'number';
    const x = axis(words, { length: size.width, values, unit, title, mayBeLog: true, mayOmitZero: true });
    return { x: tickedAt(words, x, values), labels: [], placeOf: (point) => point[path] as number };
  }
  const room = size.width / values.length;
  const spellings = experiment.record.scenario.sweep[path] ?? [];
  const wrapped = values.map((value) => {
    const spelled = String(spellings.find((each) => tableValue(each) === value));
    return words.lines(
      words.verbatim(spelled),
      Math.max(NARROWEST_LABEL, room - LABEL_GAP),
      TEXT_STYLES.label,
    );
  });
  const every = Math.ceil((widthOf(words, wrapped.flat()) + LABEL_GAP) / room);
  const data = wrapped.flatMap((lines, index) =>
    index % every === 0 ? { x: (index + 0.5) * room, text: lines.join('\n') } : [],
  );
  const titlePadding = 14 + LINE_HEIGHT * Math.max(...wrapped.map(({ length }) => length));
  const guide = { title: words.lines(title, size.width, TEXT_STYLES.axis), values: [], titlePadding };
  return {
    x: { ...pixels(size.width, 'across'), guide },
    labels: [{ mark: { type: 'text', y: size.height * words.frame.heightScale + 18 }, data }],
    placeOf: (point) => (values.indexOf(point[path] as SweptValue) + 0.5) * room,
  };
}

/** A title speaks of the swept values, so they are the ticks if their labels have room. */
function tickedAt(words: Wording, x: ChartAxis, values: number[]): ChartAxis {
  const places = values.map(x.at).sort((a, b) => a - b);
  const room =
    widthOf(
      words,
      values.map((value) => value.toLocaleString('en')),
    ) +
    2 * LABEL_GAP;
  const isCrowded = places.slice(1).some((place, index) => place - (places[index] as number) < room);
  return isCrowded ? x : withTicks(x, values);
}
