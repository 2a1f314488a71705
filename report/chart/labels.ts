import { LINE_HEIGHT, TEXT_STYLES } from '../render/theme.ts';
import { type TextStyle, textWidth } from '../render/typeset.ts';
import type { Wording } from '../wording/wording.ts';
import type { Axis } from './axis.ts';
import { type Datum, fromReadingSide, type Layer } from './panel.ts';
import { plotWidth, WIDTH } from './size.ts';

const WIDEST_LANE_LABEL = 210;
const LABEL_GAP = 20;
const HEADING_GAP = 22;

export interface Lane {
  top: number;
  middle: number;
  bottom: number;
}

export interface Lanes<T> {
  lanes: (Lane & { item: T })[];
  height: number;
  /** The room that the labels take, left of the plot. */
  gutter: number;
  /** The labels and the headings. */
  labels: Layer[];
}

export interface LaneRequest {
  label: string;
  /** It grows if the label needs more. */
  height: number;
  /** Kept free above the lane, and below it. */
  before?: number;
  after?: number;
  /** Starts a group of lanes. */
  heading?: string;
}

/** Stacks a lane for each item down a pixel axis, each with its label on the left. */
export function stackLanes<T>(words: Wording, items: T[], request: (item: T) => LaneRequest): Lanes<T> {
  let [height, widest] = [0, 0];
  const data: Datum[] = [];
  const headings: Datum[] = [];
  const lanes = items.map((item) => {
    const { label, height: least, before = 0, after = 0, heading } = request(item);
    if (heading) {
      const text = words.lines(heading, plotWidth(0), TEXT_STYLES.heading);
      if (height > 0) height += HEADING_GAP;
      headings.push({ y: height + LINE_HEIGHT / 2, text: text.join('\n') });
      height += text.length * LINE_HEIGHT + 4;
    }
    const lines = words.lines(label, WIDEST_LANE_LABEL, TEXT_STYLES.label);
    const top = height + before;
    height = top + Math.max(least, lines.length * LINE_HEIGHT + 4);
    widest = Math.max(widest, widthOf(lines));
    const middle = (top + height) / 2;
    data.push({ y: middle - ((lines.length - 1) * LINE_HEIGHT) / 2, text: lines.join('\n') });
    height += after;
    return { item, top, middle, bottom: height };
  });
  const gutter = Math.ceil(widest) + LABEL_GAP;
  const side = fromReadingSide(words, -gutter, WIDTH - gutter);
  const labels: Layer[] = [
    { mark: { type: 'text', x: -LABEL_GAP, align: 'right' }, data },
    { mark: { type: 'text', ...side, ...TEXT_STYLES.heading }, data: headings },
  ];
  return { lanes, height, gutter, labels };
}

export function widthOf(lines: string[], style: TextStyle = TEXT_STYLES.label): number {
  return Math.max(0, ...lines.map((line) => textWidth(line, style)));
}

/** One line centred on `x`, or as near as the panel allows. */
export function labelAt(words: Wording, along: Axis, x: number, y: number, text: string): Datum {
  const [line = ''] = words.lines(text, Number.POSITIVE_INFINITY, TEXT_STYLES.label);
  const half = widthOf([line], TEXT_STYLES.heading) / 2;
  const centre = Math.min(Math.max(along.at(x), half - 6), along.length - half + 6);
  return { x, y, text: line, dx: Math.round(centre - along.at(x)) };
}

/** The labels of `labelAt` that fit: of two that would touch, the earlier one stays. */
export function withoutCollisions(along: Axis, labels: Datum[]): Datum[] {
  const kept: { label: Datum; left: number; right: number }[] = [];
  for (const label of labels) {
    const centre = along.at(label.x as number) + (label.dx as number);
    const half = widthOf([label.text as string], TEXT_STYLES.axis) / 2 + 3;
    const [left, right] = [centre - half, centre + half];
    const touches = kept.some(
      (other) => other.label.y === label.y && other.left < right && left < other.right,
    );
    if (!touches) kept.push({ label, left, right });
  }
  return kept.map(({ label }) => label);
}
