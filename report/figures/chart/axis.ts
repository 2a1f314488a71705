// Domains and ticks are chosen here, not left to Vega, so that a form knows where each value will land
// and can keep its labels apart.

import { scale } from 'vega';
import type { Unit } from '../../../engine/results/metrics.ts';
import type { Wording } from '../../wording/wording.ts';
import { TEXT_STYLES } from './theme.ts';

export interface ChartAxis {
  /** In pixels. */
  length: number;
  /** Pixels from the axis's start. */
  at(value: number): number;
  start: number;
  end: number;
  ticks: number[];
  /** Vega-Lite's `scale` and `axis`. */
  scale: object;
  guide: object | null;
}

export interface AxisOptions {
  length: number;
  /** Everything that must fit. A linear axis also holds zero. */
  values: number[];
  unit: Unit | 'number';
  /** Left out where a neighbouring panel's title serves. */
  title?: string;
  /** Turns logarithmic if the values are positive and far apart. */
  mayBeLog?: boolean;
  /** Starts near the smallest value, if that is far from zero. */
  mayOmitZero?: boolean;
  /** Ends at the largest value, not at the next round number. */
  tight?: boolean;
  upright?: boolean;
}

const LOG_FROM_RATIO = 40;
const SECONDS_FROM_MS = 1000;
const TICK_GAP = { level: 22, upright: 36 };

export function axis(words: Wording, options: AxisOptions): ChartAxis {
  const { values, unit, title, mayBeLog, mayOmitZero, tight, upright } = options;
  const length = Math.round(options.length * (upright ? words.frame.heightScale : 1));
  const least = values.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  const most = values.reduce((a, b) => Math.max(a, b), 0) || 1;
  const isLog = mayBeLog === true && least > 0 && most / least >= LOG_FROM_RATIO;
  const { symbol, divisor } = shownUnit(unit, most);
  const isShortened = most / divisor >= 100_000;
  const labelWidth = words.measure(
    isShortened ? '000k' : (most / divisor).toLocaleString('en', { maximumSignificantDigits: 2 }),
    TEXT_STYLES.label,
  );
  const room = upright ? TICK_GAP.upright : Math.max(labelWidth, 20) + TICK_GAP.level;
  const mostTicks = Math.min(11, Math.max(2, Math.floor(length / room) + 1));
  const isWhole = unit === 'count' || unit === 'tokens';
  const { domain, ticks } = isLog
    ? logTicks(least, most, mostTicks)
    : linearTicks(mayOmitZero && least > most / 4 && least < most ? least : 0, most, mostTicks, isWhole);
  if (tight && !isLog) domain[1] = most;

  const notes = [symbol && words.verbatim(symbol), isLog && words.say('axis.log')].filter((note) => !!note);
  const fullTitle = title && notes.length > 0 ? `${title} (${words.list(notes as string[])})` : title;
  const type = isLog ? 'log' : 'linear';
  const shown = ticks.filter((tick) => tick <= domain[1]);
  return {
    length,
    at: scale(type)().domain(domain).range([0, length]),
    start: domain[0],
    end: domain[1],
    ticks: shown,
    scale: { type, domain, nice: false },
    guide: {
      title: fullTitle ? words.lines(fullTitle, length + 16, TEXT_STYLES.axis) : null,
      values: shown,
      labelExpr: `format(datum.value / ${divisor}, '${isShortened ? '~s' : ',~r'}')`,
      labelFlush: false,
    },
  };
}

/** From none of the jobs up to all of them. */
export function shareAxis(words: Wording, title: string): ChartAxis {
  return axis(words, { length: 320, values: [1], unit: 'share', title, upright: true });
}

/** An unseen axis whose values are pixels: from the left, or with `down` from the top. */
export function pixels(length: number, direction: 'across' | 'down'): ChartAxis {
  const domain = direction === 'down' ? [length, 0] : [0, length];
  return {
    length,
    at: (value) => value,
    start: 0,
    end: length,
    ticks: [],
    scale: { domain, nice: false },
    guide: null,
  };
}

/** The same axis with its title left to a neighbour. */
export function untitled(from: ChartAxis): ChartAxis {
  return { ...from, guide: { ...from.guide, title: null } };
}

export function withTicks(from: ChartAxis, ticks: number[]): ChartAxis {
  return { ...from, ticks, guide: { ...from.guide, values: ticks } };
}

/** The same axis with only its grid. */
export function unlabelled(from: ChartAxis): ChartAxis {
  return { ...from, guide: { ...from.guide, title: null, labels: false, ticks: false } };
}

/** The smallest of 1, 2, 5, 10, 20 … times a power of ten that is at least `value`. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return exact(power * ([1, 2, 5].find((factor) => exact(factor * power) >= exact(value)) ?? 10));
}

function shownUnit(unit: AxisOptions['unit'], most: number): { symbol?: string; divisor: number } {
  if (unit === 'share') return { symbol: '%', divisor: 0.01 };
  if (unit !== 'ms') return { divisor: 1 };
  return most < SECONDS_FROM_MS ? { symbol: 'ms', divisor: 1 } : { symbol: 's', divisor: 1000 };
}

interface Ticks {
  domain: [number, number];
  ticks: number[];
}

function linearTicks(least: number, most: number, mostTicks: number, isWhole: boolean): Ticks {
  const step = Math.max(isWhole ? 1 : 0, roundUp((most - least) / mostTicks));
  const first = Math.floor(exact(least / step));
  const ticks = Array.from({ length: Math.floor(exact(most / step)) - first + 2 }, (_, index) =>
    exact((first + index) * step),
  );
  // A whole further step could leave half of a narrow panel empty.
  const end = exact(Math.ceil(exact((most / step) * 2)) * (step / 2));
  return { domain: [ticks[0] as number, end], ticks };
}

function logTicks(least: number, most: number, mostTicks: number): Ticks {
  const domain: Ticks['domain'] = [1 / roundUp(1 / least), roundUp(most)];
  const [first, last] = [Math.floor(Math.log10(domain[0])), Math.ceil(Math.log10(domain[1]))];
  const decades = Math.log10(domain[1] / domain[0]);
  const factors = [
    [1, 2, 5],
    [1, 3],
  ].find(({ length }) => length * decades <= mostTicks - 1) ?? [1];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => 10 ** (first + index))
    .flatMap((power) => factors.map((factor) => exact(factor * power)))
    .filter((tick) => tick >= exact(domain[0]));
  const stride = Math.max(1, Math.ceil(decades / (mostTicks - 1)));
  return { domain, ticks: ticks.filter((_, index) => index % stride === 0) };
}

function exact(value: number): number {
  return Number(value.toPrecision(12));
}

export function gridless(from: ChartAxis): ChartAxis {
  return { ...from, guide: { ...from.guide, grid: false } };
}
