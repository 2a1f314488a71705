// One panel of the `runs` form.

import { valuesOf } from '../../../engine/results/groups.ts';
import { METRICS, type Metric } from '../../../engine/results/metrics.ts';
import type { Summary } from '../../../lib/stats/summary.ts';
import type { Wording } from '../../wording/wording.ts';
import { axis, type ChartAxis, gridless } from '../chart/axis.ts';
import { SHAPES } from '../chart/key.ts';
import { labelAt, widthOf } from '../chart/labels.ts';
import { type Datum, type Layer, spread, tooltip } from '../chart/panel.ts';
import { BAND, INK, MUTED_INK, TEXT_STYLES } from '../chart/theme.ts';
import { describeEstimate, estimate, publishedFor } from './estimate.ts';
import type { FormInput } from './form-input.ts';
import type { PlacedStrip, Strip } from './strips.ts';

const NUMBER_HEIGHT = 19;
/** Past this many different values in a row, runs that land on one pixel share a dot. */
const MOST_DOTS = 100;
const BAND_OVERHANG = 12;
/** It points at the row from below, where it hides no run. */
export const PUBLISHED = { shape: 'triangle-up', size: 130, stroke: INK, strokeWidth: 1 };
export const PUBLISHED_FILL = '#ffd83d';

export function metricPanel(
  { experiment, words }: FormInput,
  metric: Metric,
  chartRows: PlacedStrip[],
  length: number,
): { x: ChartAxis; layers: Layer[] } {
  const { unit } = METRICS[metric];
  const measured = chartRows.map((chartRow) => ({
    ...chartRow,
    y: chartRow.middle,
    summary: estimate(chartRow.item.rows, metric),
    published: publishedFor(experiment, metric, chartRow.item),
  }));
  const values = measured.flatMap(({ item, summary, published }) => [
    ...valuesOf(item.rows, metric),
    ...published,
    ...[summary?.low, summary?.high].flatMap((end) => end || []),
  ]);
  const x = axis(words, { length, values, unit, title: words.metric(metric), mayBeLog: true });
  const medians = measured.flatMap(({ summary, ...chartRow }) => (summary ? { ...chartRow, summary } : []));
  const varying = medians.filter(({ summary }) => summary.min < summary.max);
  const intervals = varying.flatMap(({ y, summary: { low, high } }) =>
    // On a logarithmic axis, an interval that reaches zero runs to the edge.
    low === undefined ? [] : { x: Math.max(low, x.start), x2: high, y },
  );
  const ticks = varying.map(({ item, y, summary }) => ({
    isMedian: true,
    x: summary.median,
    y,
    tooltip: tooltip(
      nameStrip(words, item),
      words.labelled('tip.median', describeEstimate(words, metric, summary)),
      words.labelled('tip.runs', summary.n),
    ),
  }));
  const published = measured
    .filter(({ item }) => item.clock === experiment.mainClock)
    .flatMap(({ y, published: figures }) =>
      figures.map((value) => ({
        x: value,
        y,
        tooltip: words.labelled('key.published', words.value(value, unit)),
      })),
    );
  const figures = medians.map(({ y, summary }) =>
    numberAt(words, x, y, summary, words.value(summary.median, unit)),
  );
  const absent = measured.filter(({ summary }) => !summary).map(({ middle }) => ({ y: middle, text: '–' }));
  const layers: Layer[] = [
    {
      mark: { type: 'rect', color: BAND, x: -BAND_OVERHANG, x2: length + BAND_OVERHANG },
      data: bands(words, chartRows),
    },
    { mark: { type: 'point', ...PUBLISHED, fill: PUBLISHED_FILL, yOffset: 16 }, data: published },
    {
      mark: { type: 'point', fillOpacity: 0.7, strokeWidth: 1.5 },
      data: medians.flatMap(({ item, y }) => dots(words, metric, item, x, y)),
    },
    { mark: { type: 'rule', color: INK, strokeWidth: 2.5 }, data: intervals },
    { mark: { type: 'point', shape: SHAPES.tick, size: 240, color: INK }, data: ticks },
    { mark: { type: 'text', ...TEXT_STYLES.axis }, data: figures },
    { mark: { type: 'text', x: length / 2, color: MUTED_INK }, data: absent },
  ];
  return { x: gridless(x), layers };
}

/** The median's number stands above its row, or beside its marks on a slide, which has less height to spend. */
export function numberHeight(words: Wording): number {
  return words.size === 'slide' ? 0 : NUMBER_HEIGHT;
}

function numberAt(words: Wording, x: ChartAxis, y: number, summary: Summary, text: string): Datum {
  if (numberHeight(words) > 0) return labelAt(words, x, summary.median, y - 20, text);
  const min = Math.max(x.start, Math.min(summary.min, summary.low ?? summary.min));
  const max = Math.max(summary.max, summary.high ?? 0);
  const reach = widthOf(words, [text], TEXT_STYLES.axis) / 2 + 11;
  const goesRight = x.length - x.at(max) > Math.min(2 * reach, x.at(min));
  const end = goesRight ? max : min;
  // Where the marks fill the row, it covers some of them rather than reach into the next panel.
  const [least, most] = [reach - 2 * BAND_OVERHANG, x.length - reach + 2 * BAND_OVERHANG];
  const centre = Math.min(most, Math.max(least, x.at(end) + (goesRight ? reach : -reach)));
  return { x: end, y, text: words.line(text), dx: Math.round(centre - x.at(end)) };
}

/** Behind each arm, so that its measured row is seen to belong to its simulated one. */
function bands(words: Wording, chartRows: PlacedStrip[]): Datum[] {
  return chartRows.map(({ top, bottom }) => ({ y: top - numberHeight(words) - 1, y2: bottom + 6 }));
}

function dots(words: Wording, metric: Metric, { arm, clock, rows }: Strip, x: ChartAxis, y: number): Datum[] {
  const isCrowded = new Set(valuesOf(rows, metric)).size > MOST_DOTS;
  const shared = new Map<number, { value: number; run: number; count: number }>();
  for (const { run, [metric]: value } of rows) {
    if (value === undefined) continue;
    const spot = isCrowded ? Math.round(x.at(value)) : value;
    const dot = shared.get(spot) ?? { value, run, count: 0 };
    dot.count++;
    shared.set(spot, dot);
  }
  return [...shared.values()].map(({ value, run, count }, index) => ({
    x: value,
    isMedian: shared.size === 1,
    y: y + Math.round(spread(index) * 14),
    size: Math.min(200, 40 + 14 * (count - 1)),
    ...(clock === 'real' ? { fill: 'white', stroke: arm.colour } : { fill: arm.colour, stroke: 'none' }),
    tooltip: words.say(count > 1 ? 'tip.equal-runs' : 'tip.run', {
      n: count > 1 ? count : run,
      value: words.exact(value, METRICS[metric].unit),
    }),
  }));
}

export function nameStrip(words: Wording, { arm, clock }: Strip): string {
  return words.list([words.arm(arm), words.say(`clock.${clock}`)]);
}
