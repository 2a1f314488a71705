// The few Vega-Lite shapes from which every form is built. A user's text only ever travels as data.

import type { Wording } from '../../wording/wording.ts';
import { type ChartAxis, unlabelled } from './axis.ts';
import { LINE_HEIGHT, TEXT_STYLES } from './theme.ts';

/** A part of a Vega-Lite specification. */
export type View = Record<string, unknown>;

/** One mark. Positions are in the axes' own units, and every other field is used as it is. */
export interface Datum {
  x?: number;
  x2?: number;
  y?: number;
  y2?: number;
  color?: string;
  fill?: string;
  stroke?: string;
  shape?: string;
  size?: number;
  /** Tells the lines or areas of one layer apart. */
  detail?: number;
  text?: string;
  tooltip?: string;
  /** Pixels. */
  dx?: number;
  /** It sums up other marks, so a keyboard reaches it before them. */
  isMedian?: boolean;
}

export interface Layer {
  mark: { type: 'point' | 'rect' | 'rule' | 'line' | 'area' | 'text' } & Record<string, unknown>;
  /** All with the same fields. */
  data: Datum[];
}

export interface Panel {
  x: ChartAxis;
  y: ChartAxis;
  heading?: string;
  layers: Layer[];
}

const AS_IT_IS = { type: 'nominal', scale: null };
const CHANNELS: Record<Exclude<keyof Datum, 'dx' | 'isMedian'>, object> = {
  x: { type: 'quantitative' },
  x2: {},
  y: { type: 'quantitative', stack: null },
  y2: {},
  color: AS_IT_IS,
  fill: AS_IT_IS,
  stroke: AS_IT_IS,
  shape: AS_IT_IS,
  size: { type: 'quantitative', scale: null },
  detail: { type: 'nominal' },
  text: { type: 'nominal' },
  tooltip: { type: 'nominal' },
};

export function panel(words: Wording, { x, y, heading, layers }: Panel): View {
  // Keeps the axes of a panel that has nothing to show.
  const frame: Layer = { mark: { type: 'point' }, data: [] };
  const lines = heading ? words.lines(heading, x.length, TEXT_STYLES.heading) : [];
  // Vega's own titles would sit higher on a panel with an upright axis than on its neighbours.
  const title: Layer = {
    mark: {
      type: 'text',
      ...TEXT_STYLES.heading,
      ...fromReadingSide(words, 0, x.length),
      y: -2 - lines.length * LINE_HEIGHT,
    },
    data: heading ? [{ text: lines.join('\n') }] : [],
  };
  return {
    width: x.length,
    height: y.length,
    encoding: { x: { scale: x.scale, axis: x.guide }, y: { scale: y.scale, axis: y.guide } },
    layer: [frame, ...[title, ...layers].filter(({ data }) => data.length > 0)].map(unit),
  };
}

/** Aligns a text mark with the edge at which reading starts. */
export function fromReadingSide(words: Wording, left: number, right: number): { x: number; align: string } {
  return words.isRtl ? { x: right, align: 'right' } : { x: left, align: 'left' };
}

function unit({ mark, data }: Layer): View {
  const { dx, isMedian: _, ...fields } = data[0] ?? { x: 0, y: 0 };
  const channels = Object.keys(fields) as (keyof typeof CHANNELS)[];
  return {
    data: { values: data.map(rounded) },
    mark: { ...mark, ...(dx !== undefined && { dx: { expr: 'datum.dx' } }) },
    encoding: Object.fromEntries(channels.map((field) => [field, { field, ...CHANNELS[field] }])),
  };
}

function rounded(datum: Datum): Datum {
  const short = (value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toPrecision(7)) : value;
  return Object.fromEntries(Object.entries(datum).map(([field, value]) => [field, short(value)]));
}

/** Panels side by side, with exactly `gap` pixels between their plots. */
export function beside(panels: View[], gap: number): View {
  return { hconcat: panels, spacing: gap, bounds: 'flush' };
}

/** Panels side by side on one upright axis, which only the first labels. */
export function onOneScale(words: Wording, y: ChartAxis, gap: number, panels: Omit<Panel, 'y'>[]): View {
  const views = panels.map((each, column) => panel(words, { ...each, y: column === 0 ? y : unlabelled(y) }));
  return beside(views, gap);
}

/** Panels one above another that belong together. */
export function above(panels: View[], gap: number): View {
  return { vconcat: panels, spacing: gap };
}

export function inRowsOf<T>(columns: number, items: T[]): T[][] {
  const rows = Math.ceil(items.length / columns);
  return Array.from({ length: rows }, (_, row) => items.slice(row * columns, (row + 1) * columns));
}

const GOLDEN_RATIO = 0.618034;

/** From -0.5 to 0.5, evenly however many there are, so that neighbouring dots do not hide one another. */
export function spread(index: number): number {
  return ((index * GOLDEN_RATIO + 0.5) % 1) - 0.5;
}

export function tooltip(...lines: (string | false | undefined)[]): string {
  return lines.filter((line) => line).join('\n');
}

/** Unseen columns that carry the tooltips of a line or an area, which is one mark however long it is. */
export function hoverColumns(data: Datum[]): Layer {
  return { mark: { type: 'rect', fill: 'transparent' }, data };
}
