// Every run as a dot, with the median, its interval and the published figure: a row for each arm and
// clock, a panel for each metric.

import { valuesOf } from '../../../engine/results/groups.ts';
import type { Metric } from '../../../engine/results/metrics.ts';
import type { Wording } from '../../wording/wording.ts';
import { pixels } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { type KeyEntry, SHAPES } from '../chart/key.ts';
import { stackRows } from '../chart/labels.ts';
import { beside, panel } from '../chart/panel.ts';
import { plotWidth } from '../chart/size.ts';
import { GREY, INK } from '../chart/theme.ts';
import { CLOCKS } from '../data/experiment.ts';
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
import { metricPanel, nameStrip, numberHeight, PUBLISHED, PUBLISHED_FILL } from './metric-panel.ts';
import { SHARE_COLUMN, shareColumn } from './share-column.ts';
import { SHORTFALL_NAMES, SHORTFALLS, tellShortfall } from './shortfall.ts';
import { groupStrips, headingAbove, type Strip, type StripGroup } from './strips.ts';

const ROW_HEIGHT = 26;
const ARM_GAP = 10;
const PANEL_GAP = 48;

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
      isPooled && words.say('caption.pooled'),
    ],
    description: [...groups.map((group) => describe(words, metrics, group))],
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

function keyOf(input: FormInput, strips: Strip[], hasInterval: boolean, isPublished: boolean): KeyEntry[] {
  const { words } = input;
  const clocks = [...new Set(strips.map(({ clock }) => clock))];
  return [
    ...clocks.map((clock) => ({
      label: words.say(`key.${clock}-run`),
      shape: 'circle',
      ...(clock === 'real' ? { colour: 'white', outline: GREY } : { colour: GREY }),
    })),
    ...(hasInterval ? [{ label: words.say('key.median'), shape: SHAPES.interval }] : []),
    ...(isPublished
      ? [{ label: namePublisher(input), shape: PUBLISHED.shape, colour: PUBLISHED_FILL, outline: INK }]
      : []),
  ];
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
