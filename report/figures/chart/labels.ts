import type { TextStyle } from '../../text/font.ts';
import type { Wording } from '../../wording/wording.ts';
import type { ChartAxis } from './axis.ts';
import { type Datum, fromReadingSide, type Layer } from './panel.ts';
import { plotWidth } from './size.ts';
import { LINE_HEIGHT, TEXT_STYLES } from './theme.ts';

const WIDEST_ROW_LABEL = 210;
const LABEL_GAP = 20;
const HEADING_GAP = 22;

export interface ChartRow {
  top: number;
  middle: number;
  bottom: number;
}

export interface ChartRows<T> {
  chartRows: (ChartRow & { item: T })[];
  height: number;
  /** The room that the labels take, left of the plot. */
  gutter: number;
  /** The labels and the headings. */
  labels: Layer[];
}

export interface ChartRowRequest {
  label: string;
  /** It grows if the label needs more. */
  height: number;
  /** Kept free above the row, and below it. */
  before?: number;
  after?: number;
  /** Starts a group of rows. */
  heading?: string;
}

/** Stacks a row for each item down a pixel axis, each with its label on the left. */
export function stackRows<T>(
  words: Wording,
  items: T[],
  request: (item: T) => ChartRowRequest,
): ChartRows<T> {
  let [height, widest] = [0, 0];
  const data: Datum[] = [];
  const headings: Datum[] = [];
  const chartRows = items.map((item) => {
    const { label, height: least, before = 0, after = 0, heading } = request(item);
    if (heading) {
      const text = words.lines(heading, plotWidth(words.frame, 0), TEXT_STYLES.heading);
      if (height > 0) height += HEADING_GAP * words.frame.heightScale;
      headings.push({ y: height + LINE_HEIGHT / 2, text: text.join('\n') });
      height += text.length * LINE_HEIGHT + 4;
    }
    const lines = words.lines(label, WIDEST_ROW_LABEL, TEXT_STYLES.label);
    const top = height + before;
    height = top + Math.max(least, lines.length * LINE_HEIGHT + 4);
    widest = Math.max(widest, widthOf(words, lines));
    const middle = (top + height) / 2;
    data.push({ y: middle - ((lines.length - 1) * LINE_HEIGHT) / 2, text: lines.join('\n') });
    height += after;
    return { item, top, middle, bottom: height };
  });
  const gutter = Math.ceil(widest) + LABEL_GAP;
  const side = fromReadingSide(words, -gutter, words.frame.width - gutter);
  const labels: Layer[] = [
    { mark: { type: 'text', x: -LABEL_GAP, align: 'right' }, data },
    { mark: { type: 'text', ...side, ...TEXT_STYLES.heading }, data: headings },
  ];
  return { chartRows, height, gutter, labels };
}

export function widthOf(words: Wording, lines: string[], style: TextStyle = TEXT_STYLES.label): number {
  return Math.max(0, ...lines.map((line) => words.measure(line, style)));
}

/** One line centred on `x`, or as near as the panel allows. */
export function labelAt(words: Wording, along: ChartAxis, x: number, y: number, text: string): Datum {
  const line = words.line(text);
  const half = widthOf(words, [line], TEXT_STYLES.heading) / 2;
  const centre = Math.min(Math.max(along.at(x), half - 6), along.length - half + 6);
  return { x, y, text: line, dx: Math.round(centre - along.at(x)) };
}

/** The labels of `labelAt` that fit: of two that would touch, the earlier one stays. */
export function withoutCollisions(words: Wording, along: ChartAxis, labels: Datum[]): Datum[] {
  const kept: { label: Datum; left: number; right: number }[] = [];
  for (const label of labels) {
    const centre = along.at(label.x as number) + (label.dx as number);
    const half = widthOf(words, [label.text as string], TEXT_STYLES.axis) / 2 + 3;
    const [left, right] = [centre - half, centre + half];
    const touches = kept.some(
      (other) => other.label.y === label.y && other.left < right && left < other.right,
    );
    if (!touches) kept.push({ label, left, right });
  }
  return kept.map(({ label }) => label);
}
