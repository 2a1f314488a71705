import type { Wording } from '../../wording/wording.ts';
import { type ChartAxis, pixels } from '../chart/axis.ts';
import { stackRows, widthOf } from '../chart/labels.ts';
import { type Datum, type Layer, tooltip } from '../chart/panel.ts';
import type { FormInput } from './form-input.ts';
import { groupStrips, headingAbove, type PlacedStrip } from './strips.ts';

const HALF_BAR = 14;

export interface BarPart {
  name: string;
  size: number;
  /** Its size in words. */
  value: string;
  fill: string;
  ink: string;
}

/** A labelled row for each arm's bar, on the main clock. */
export function barRows(input: FormInput) {
  const { experiment, words } = input;
  const { groups, leftOut } = groupStrips(input, [experiment.mainClock]);
  const strips = groups.flatMap((group) => group.strips);
  const { height, ...rows } = stackRows(words, strips, (strip) => ({
    label: words.arm(strip.arm),
    height: words.size === 'slide' ? 34 : 40,
    heading: headingAbove(groups, strip),
  }));
  return { groups, strips, leftOut, ...rows, y: pixels(height + 6, 'down') };
}

/** A part is named inside itself where there is room, for readers without colour. */
export function stackedBar(
  words: Wording,
  { item, middle }: PlacedStrip,
  x: ChartAxis,
  parts: BarPart[],
): Layer[] {
  const [boxes, texts]: [Datum[], Datum[]] = [[], []];
  let from = 0;
  for (const { name, size, value, fill, ink } of parts) {
    if (size < 1e-12) continue;
    const named = words.say('labelled', { label: name, value });
    boxes.push({
      x: from,
      x2: from + size,
      y: middle - HALF_BAR,
      y2: middle + HALF_BAR,
      fill,
      tooltip: tooltip(words.arm(item.arm), named),
    });
    const text = [named, value]
      .map((each) => words.line(each))
      .find((each) => widthOf(words, [each]) + 6 < x.at(size));
    if (text) texts.push({ x: from + size / 2, y: middle, text, color: ink });
    from += size;
  }
  return [
    { mark: { type: 'rect' }, data: boxes },
    { mark: { type: 'text' }, data: texts },
  ];
}
