// Every run as a dot, with the median, its interval and the published figure: a row for each arm and
// clock, a panel for each metric.

import { valuesOf } from '../../../lib/results/groups.ts';
import { METRICS, type Metric } from '../../../lib/results/metrics.ts';
import type { Summary } from '../../../lib/stats/summary.ts';
import { type Axis, axis, gridless, pixels } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { type KeyEntry, SHAPES } from '../chart/key.ts';
import { labelAt, stackRows, widthOf } from '../chart/labels.ts';
import { beside, type Datum, type Layer, panel, spread, tooltip, type View } from '../chart/panel.ts';
import { plotWidth } from '../chart/size.ts';
import { ACCENT, BAND, INK, MUTED_INK, TEXT_STYLES, TROUBLE } from '../chart/theme.ts';
import { CLOCKS } from '../data/experiment.ts';
import type { Wording } from '../wording/wording.ts';
import {
  contrast,
  describeEstimate,
  estimate,
  isTime,
  publishedFor,
  tellingEnds,
  tellingMetric,
} from './estimate.ts';
import { type FormInput, namePublisher, provenance } from './form-input.ts';
import { SHORTFALL_NAMES, SHORTFALLS, type Shortfall, tellShortfall } from './shortfall.ts';
import { groupStrips, headingAbove, type PlacedStrip, type Strip, type StripGroup } from './strips.ts';

const ROW_HEIGHT = 26;
const ARM_GAP = 10;
const NUMBER_HEIGHT = 19;
const PANEL_GAP = 48;
const SHARE_COLUMN = 64;
/** Past this many different values in a row, runs that land on one pixel share a dot. */
const MOST_DOTS = 100;
const BAND_OVERHANG = 12;
/** It points at the row from below, where it hides no run. */
const PUBLISHED = { shape: 'triangle-up', size: 130, stroke: INK, strokeWidth: 1 };
const PUBLISHED_FILL = '#ffd83d';

export async function runs(input: FormInput): Promise<Chart> {
  const { experiment, figure, words } = input;
  const { groups, leftOut } = groupStrips(input, words.size === 'slide' ? [experiment.mainClock] : CLOCKS);
  const strips = groups.flatMap((group) => group.strips);
  const metrics = figure.metrics ?? ['wall_ms'];
  const isPublished = (strip: Strip): boolean =>
    strip.clock === experiment.mainClock &&
    metrics.some((metric) => publishedFor(experiment, metric, strip).length > 0);
  const { chartRows, height, gutter, labels } = stackRows(words, strips, (strip) => ({
    label: strip.clock === experiment.mainClock ? words.arm(strip.arm) : nameStrip(words, strip),
    before:
      numberHeight(words) + (strip.clock === experiment.mainClock ? ARM_GAP * words.frame.heightScale : 0),
    height: ROW_HEIGHT * words.frame.heightScale,
    after: isPublished(strip) ? 10 : 0,
    heading: headingAbove(groups, strip),
  }));

  const y = pixels(height + 12, 'down');
  const shortfalls = SHORTFALL_NAMES.filter(
    (kind) =>
      strips.some(({ rows }) => SHORTFALLS[kind](rows) > 0) ||
      (kind === 'incomplete' && metrics.some(isTime)),
  );
  const width = plotWidth(
    words.frame,
    gutter + shortfalls.length * (SHARE_COLUMN + PANEL_GAP),
    metrics.length,
    PANEL_GAP,
  );
  const panels = metrics.map((metric, index) => {
    const { x, layers } = metricPanel(input, metric, chartRows, width);
    return panel(words, { x, y, layers: [...layers, ...(index === 0 ? labels : [])] });
  });
  panels.push(...shortfalls.map((kind) => shareColumn(words, kind, chartRows, y)));

  const counts = strips.map(({ clock, rows }) => ({ clock, n: rows.length }));
  const isPooled = strips.some(
    ({ rows }) => rows.length > 1 && shortfalls.some((kind) => SHORTFALLS[kind](rows) > 0),
  );
  const varies = strips.some(({ rows }) =>
    metrics.some((metric) => new Set(valuesOf(rows, metric)).size > 1),
  );
  return {
    title: finding(input, metrics, groups),
    caption: [...provenance(input, counts), ...leftOut],
    notes: [
      words.say(
        varies ? 'caption.runs' : counts.some(({ n }) => n > 1) ? 'caption.constant' : 'caption.single-run',
      ),
      ...(isPooled ? [words.say('caption.pooled')] : []),
    ],
    description: [words.say('describe.runs'), ...groups.map((group) => describe(words, metrics, group))],
    key: keyOf(input, strips, varies, strips.some(isPublished)),
    gutter,
    rows: [beside(panels, PANEL_GAP)],
  };
}

function finding(input: FormInput, metrics: Metric[], groups: StripGroup[]): string {
  const { experiment, words } = input;
  const main = ({ strips }: StripGroup): Strip[] =>
    strips.filter(({ clock }) => clock === experiment.mainClock);
  const metric = tellingMetric(metrics, groups.flatMap(main));
  const told = tellingEnds(groups, metric, main);
  const clauses = told.map((group, index) => {
    const label = [index === 0 && words.metric(metric), group.heading].filter(Boolean).join(' ');
    return words.say('labelled', { label, value: contrast(words, metric, main(group)) });
  });
  return words.titleClauses(clauses);
}

function metricPanel(
  { experiment, words }: FormInput,
  metric: Metric,
  chartRows: PlacedStrip[],
  length: number,
): { x: Axis; layers: Layer[] } {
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
function numberHeight(words: Wording): number {
  return words.size === 'slide' ? 0 : NUMBER_HEIGHT;
}

function numberAt(words: Wording, x: Axis, y: number, summary: Summary, text: string): Datum {
  if (numberHeight(words) > 0) return labelAt(words, x, summary.median, y - 20, text);
  const min = Math.max(x.start, Math.min(summary.min, summary.low ?? summary.min));
  const max = Math.max(summary.max, summary.high ?? 0);
  const reach = widthOf(words, [text], TEXT_STYLES.axis) / 2 + 11;
  const goesRight = x.length - x.at(max) > Math.min(2 * reach, x.at(min));
  return { x: goesRight ? max : min, y, text: words.line(text), dx: goesRight ? reach : -reach };
}

/** Behind each arm, so that its measured row is seen to belong to its simulated one. */
function bands(words: Wording, chartRows: PlacedStrip[]): Datum[] {
  return chartRows.map(({ top, bottom }) => ({ y: top - numberHeight(words) - 1, y2: bottom + 6 }));
}

function dots(words: Wording, metric: Metric, { clock, rows }: Strip, x: Axis, y: number): Datum[] {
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
    ...(clock === 'real' ? { fill: 'white', stroke: ACCENT } : { fill: ACCENT, stroke: 'none' }),
    tooltip: words.say(count > 1 ? 'tip.equal-runs' : 'tip.run', {
      n: count > 1 ? count : run,
      value: words.exact(value, METRICS[metric].unit),
    }),
  }));
}

function shareColumn(words: Wording, kind: Shortfall, chartRows: PlacedStrip[], y: Axis): View {
  const x = pixels(SHARE_COLUMN, 'across');
  const title = words.lines(words.say(kind), SHARE_COLUMN + 30, TEXT_STYLES.axis);
  const shares = chartRows.map(({ item, middle }) => {
    const share = SHORTFALLS[kind](item.rows);
    return {
      y: middle,
      text: words.share(share),
      color: share === 0 ? MUTED_INK : kind === 'incomplete' ? TROUBLE : INK,
    };
  });
  return panel(words, {
    x: { ...x, guide: { title, values: [], domain: false } },
    y,
    layers: [{ mark: { type: 'text', x: SHARE_COLUMN / 2 }, data: shares }],
  });
}

function keyOf(input: FormInput, strips: Strip[], hasInterval: boolean, isPublished: boolean): KeyEntry[] {
  const { words } = input;
  const clocks = [...new Set(strips.map(({ clock }) => clock))];
  return [
    ...clocks.map((clock) => ({
      label: words.say(`key.${clock}-run`),
      shape: 'circle',
      ...(clock === 'real' ? { colour: 'white', outline: ACCENT } : { colour: ACCENT }),
    })),
    ...(hasInterval ? [{ label: words.say('key.median'), shape: SHAPES.interval }] : []),
    ...(isPublished
      ? [{ label: namePublisher(input), shape: PUBLISHED.shape, colour: PUBLISHED_FILL, outline: INK }]
      : []),
  ];
}

function nameStrip(words: Wording, { arm, clock }: Strip): string {
  return words.list([words.arm(arm), words.say(`clock.${clock}`)]);
}

function describe(words: Wording, metrics: Metric[], { heading, strips }: StripGroup): string {
  const sentences = strips.map((strip) => {
    const values = metrics.flatMap((metric) => {
      const summary = estimate(strip.rows, metric);
      return summary ? `${words.metric(metric)} ${describeEstimate(words, metric, summary)}` : [];
    });
    values.push(tellShortfall(words, strip.rows));
    return `${words.say('labelled', { label: nameStrip(words, strip), value: words.clauses(values) })}.`;
  });
  return [...(heading ? [`${heading}.`] : []), ...sentences].join(' ');
}
