import type { Wording } from '../../wording/wording.ts';
import type { ChartAxis } from '../chart/axis.ts';
import { widthOf } from '../chart/labels.ts';
import { type Datum, type Layer, tooltip } from '../chart/panel.ts';
import type { PlacedStrip } from './strips.ts';

const HALF_BAR = 14;

export interface Part {
  name: string;
  size: number;
  /** Its size in words. */
  value: string;
  fill: string;
  ink: string;
}

export function barRowHeight(words: Wording): number {
  return words.size === 'slide' ? 34 : 40;
}

/** A part is named inside itself where there is room, for readers without colour. */
export function stackedBar(
  words: Wording,
  { item, middle }: PlacedStrip,
  x: ChartAxis,
  parts: Part[],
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
