// How each arm's jobs ended, as one stacked bar, beside a bar for each other metric that the figure names.

import { degradedShare, incompleteShare } from '../../../engine/results/groups.ts';
import { METRICS, type Metric, type Metrics } from '../../../engine/results/metrics.ts';
import type { Wording } from '../../wording/wording.ts';
import { axis, type ChartAxis, gridless, pixels } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { widthOf } from '../chart/labels.ts';
import { beside, type Layer, panel } from '../chart/panel.ts';
import { plotWidth } from '../chart/size.ts';
import { ACCENT, TEXT_STYLES } from '../chart/theme.ts';
import { inkOn, STATE_COLOURS, stateEntry } from './bands.ts';
import { estimate } from './estimate.ts';
import { extremes, type FormInput, provenance } from './form-input.ts';
import { tellShortfall, wholeShare } from './shortfall.ts';
import { type BarPart, barRows, stackedBar } from './stacked-bar.ts';
import { type PlacedStrip, type Strip, withHeading } from './strips.ts';

const ENDS = ['completed', 'degraded', 'pending', 'failed', 'false_completions', 'lost'] as const;
type End = (typeof ENDS)[number];
const PANEL_GAP = 34;
const SIDE_PANEL = 120;

export async function outcomes(input: FormInput): Promise<Chart> {
  const { figure, words } = input;
  const { groups, strips, leftOut, chartRows, y, gutter, labels } = barRows(input);
  const others = (figure.metrics ?? []).filter((metric) => !ENDS.some((end) => end === metric));
  const side = Math.min(SIDE_PANEL, plotWidth(words.frame, gutter, others.length + 2, PANEL_GAP));
  const length = plotWidth(words.frame, gutter + others.length * (side + PANEL_GAP));
  const x = gridless(axis(words, { length, values: [1], unit: 'share', title: words.say('axis.all-jobs') }));
  const panels = [
    panel(words, {
      x,
      y,
      layers: [...labels, ...chartRows.flatMap((row) => stackedBar(words, row, x, partsOf(words, row.item)))],
    }),
    ...others.map((metric) => panel(words, { y, ...bars(words, metric, chartRows, side) })),
  ];

  const clause = (strip: Strip): string => {
    const value = tellShortfall(words, strip.rows);
    return withHeading(groups, strip, words.say('finding.with', { value, arm: words.quotedArm(strip.arm) }));
  };
  // Failed work weighs before degraded work.
  const harm = ({ rows }: Strip): number => incompleteShare(rows) + degradedShare(rows) / 1e6;
  return {
    title: words.titleClauses(extremes(strips, harm).reverse().map(clause)),
    caption: [
      ...provenance(
        input,
        strips.map(({ clock, rows }) => ({ clock, n: rows.length })),
      ),
      ...leftOut,
    ],
    notes: [words.say('caption.outcomes'), others.length > 0 && words.say('caption.side-bars')],
    description: [`${words.clauses(strips.map(clause))}.`],
    key: ENDS.filter((end) => strips.some(({ rows }) => shareOf(rows, end) > 0)).map((end) =>
      stateEntry(words, end),
    ),
    gutter,
    rows: [beside(panels, PANEL_GAP)],
  };
}

function shareOf(rows: Metrics[], end: End): number {
  const total = (metric: Metric): number => rows.reduce((sum, row) => sum + (row[metric] ?? 0), 0);
  return end === 'completed' ? wholeShare(rows) : total(end) / (total('jobs') || 1);
}

function partsOf(words: Wording, { rows }: Strip): BarPart[] {
  return ENDS.map((end) => {
    const size = shareOf(rows, end);
    return {
      name: words.say(`state.${end}`),
      size,
      value: words.share(size),
      fill: STATE_COLOURS[end],
      ink: inkOn(end),
    };
  });
}

function bars(
  words: Wording,
  metric: Metric,
  chartRows: PlacedStrip[],
  length: number,
): { x: ChartAxis; layers: Layer[] } {
  const { unit } = METRICS[metric];
  const medians = chartRows.map(({ item, middle }) => {
    const value = estimate(item.rows, metric)?.median;
    return { y: middle, value: value ?? 0, text: value === undefined ? '–' : words.value(value, unit) };
  });
  const room =
    length -
    6 -
    widthOf(
      words,
      medians.map(({ text }) => text),
    );
  const scale = Math.max(0, room) / (Math.max(...medians.map(({ value }) => value)) || 1);
  const title = words.lines(words.metric(metric), length + PANEL_GAP - 10, TEXT_STYLES.axis);
  return {
    x: { ...pixels(length, 'across'), guide: { title, values: [] } },
    layers: [
      {
        mark: { type: 'rect', color: ACCENT },
        data: medians.map(({ y, value }) => ({ x: 0, x2: value * scale, y: y - 8, y2: y + 8 })),
      },
      {
        mark: { type: 'text', align: 'left' },
        data: medians.map(({ y, value, text }) => ({ x: value * scale + 6, y, text })),
      },
    ],
  };
}
