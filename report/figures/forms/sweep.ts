// Each swept path as a line with its band, with the other paths held still.

import { METRICS, type Metric, type Metrics } from '../../../engine/results/metrics.ts';
import { isAt, type Point, type SweptValue } from '../../../engine/results/point.ts';
import { type Summary, summarize } from '../../../lib/stats/summary.ts';
import { axis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { beside, inRowsOf, type Layer, panel, tooltip, type View } from '../chart/panel.ts';
import { AXIS_GUTTER, columnsFor, plotWidth } from '../chart/size.ts';
import { GREY, INK } from '../chart/theme.ts';
import { boundLayers, boundsKey, boundsOn } from './bounds.ts';
import {
  contrast,
  describeEstimate,
  estimate,
  publishedFor,
  tellingEnds,
  tellingMetric,
} from './estimate.ts';
import { type FormInput, namePoint, namePublisher, provenance } from './form-input.ts';
import { SHORTFALL_NAMES, SHORTFALLS, type ShortfallName } from './shortfall.ts';
import { sweptAxis } from './swept-axis.ts';
import { thin } from './thin.ts';

const COLUMN_GAP = AXIS_GUTTER + 24;
const MOST_MARKED_POINTS = 25;
/** Shared among a figure's lines. Each point, with its tooltip, adds about 250 bytes to the page. */
const MOST_POINTS = 4000;

/** A panel shows a metric, or a share of all the runs' jobs. */
type Quantity = { metric: Metric } | { shortfall: ShortfallName };

interface Slice {
  path: string;
  points: Point[];
}

export async function sweep(input: FormInput): Promise<Chart> {
  const { experiment, figure, arms, words } = input;
  const held = experiment.pointAt(figure.at);
  const slices = Object.keys(held)
    .map((path) => ({
      path,
      points: experiment.points.filter((point) => isAt({ ...point, [path]: held[path] as SweptValue }, held)),
    }))
    .filter(({ points }) => points.length > 1);
  const metrics = figure.metrics ?? ['wall_ms'];
  const shortfalls = SHORTFALL_NAMES.filter((kind) =>
    experiment.groups.some(({ rows }) => SHORTFALLS[kind](rows) > 0),
  );
  const quantities: Quantity[] = [
    ...metrics.map((metric) => ({ metric })),
    ...shortfalls.map((shortfall) => ({ shortfall })),
  ];
  const columns = columnsFor(quantities.length);
  const size = {
    width: plotWidth(words.frame, AXIS_GUTTER, columns, COLUMN_GAP),
    height: slices.length * quantities.length > columns ? 190 : 300,
  };
  const lineCount = slices.length * quantities.length * arms.length;
  const mostPoints = Math.max(MOST_MARKED_POINTS, Math.floor(MOST_POINTS / lineCount));
  const longest = Math.max(...slices.map(({ points }) => points.length));
  const rows = slices.flatMap((slice) =>
    inRowsOf(columns, quantities).map((row) =>
      beside(
        row.map((quantity) => lines(input, slice, quantity, size, mostPoints)),
        COLUMN_GAP,
      ),
    ),
  );

  const samplesAt = (point: Point) => arms.map((arm) => ({ arm, rows: experiment.runsOf(point, arm) }));
  const { points } = slices[0] as Slice;
  const metric = tellingMetric(metrics, points.flatMap(samplesAt));
  const findingAt = (point: Point): string => {
    const label = `${words.metric(metric)} ${words.say('at', { point: namePoint(input, point) })}`;
    return words.say('labelled', { label, value: contrast(words, metric, samplesAt(point)) });
  };
  const told = tellingEnds(points, metric, samplesAt);
  const counts = experiment.groups.map(({ clock, rows: runs }) => ({ clock, n: runs.length }));
  const isPublished = slices.some((slice) =>
    slice.points.some((point) =>
      samplesAt(point).some((sample) =>
        metrics.some((each) => publishedFor(experiment, each, { ...sample, point }).length > 0),
      ),
    ),
  );
  return {
    title: words.titleClauses(told.map(findingAt)),
    caption: [
      ...provenance(input, counts),
      isPublished &&
        experiment.record.scenario.claims.every(({ table }) => table) &&
        words.say('caption.published-means'),
      longest > mostPoints && words.say('caption.thinned', { shown: mostPoints, all: longest }),
      slices.length > 1 && words.say('caption.held', { point: namePoint(input, held) }),
    ],
    notes: [
      words.say(experiment.record.scenario.runs > 1 ? 'caption.sweep' : 'caption.single-run'),
      words.say(shortfalls.length > 0 ? 'caption.pooled' : 'caption.all-completed'),
    ],
    description: [`${words.clauses(points.slice(0, MOST_MARKED_POINTS).map(findingAt))}.`],
    key: [
      ...arms.map((arm) => ({ ...arm, label: words.arm(arm) })),
      counts.some(({ clock }) => clock !== experiment.mainClock) && {
        label: words.say('key.real-median'),
        shape: 'circle',
        colour: 'white',
        outline: GREY,
      },
      isPublished && { label: namePublisher(input), shape: 'diamond', colour: 'none', outline: INK },
      ...boundsKey(
        words,
        slices.flatMap((slice) => metrics.map((each) => boundsOn(input, each, slice.points))),
      ),
    ],
    rows,
  };
}

/** A shortfall is one share of all the runs, as in a title, so it has no band. */
function summaryOf(rows: Metrics[], quantity: Quantity): Summary | undefined {
  if ('metric' in quantity) return estimate(rows, quantity.metric);
  return rows.length > 0 ? summarize([SHORTFALLS[quantity.shortfall](rows)]) : undefined;
}

function lines(
  input: FormInput,
  slice: Slice,
  quantity: Quantity,
  size: { width: number; height: number },
  mostPoints: number,
): View {
  const { experiment, arms, words } = input;
  const { x, placeOf, labels } = sweptAxis(input, slice.path, slice.points, size);
  const metric = 'metric' in quantity ? quantity.metric : undefined;
  const bounds = metric ? boundsOn(input, metric, slice.points) : { levels: [], breaches: [] };
  const label = 'metric' in quantity ? (`metric.${quantity.metric}` as const) : quantity.shortfall;
  const across = (mark: { x: number }): number => x.at(mark.x) / x.length;
  const series = arms.map((arm) => {
    const on = (clock: 'virtual' | 'real') => {
      const all = slice.points.flatMap((point) => {
        const summary = summaryOf(experiment.runsOf(point, arm, clock), quantity);
        return summary ? { ...summary, point, x: placeOf(point) } : [];
      });
      const name = words.list([words.arm(arm), words.say(`clock.${clock}`)]);
      return thin(all, mostPoints, across, ({ median }) => median).map((mark) => {
        const value = metric ? describeEstimate(words, metric, mark) : words.share(mark.median);
        return {
          ...mark,
          tooltip: tooltip(name, namePoint(input, mark.point), words.labelled(label, value)),
        };
      });
    };
    return {
      arm,
      main: on(experiment.mainClock),
      measured: experiment.mainClock === 'real' ? [] : on('real'),
    };
  });
  const published = arms.flatMap((arm) => {
    const all = slice.points.flatMap((point) => {
      if (!metric) return [];
      return publishedFor(experiment, metric, { arm, point, rows: experiment.runsOf(point, arm) }).map(
        (y) => ({
          x: placeOf(point),
          y,
          tooltip: tooltip(
            words.arm(arm),
            words.labelled('key.published', words.value(y, METRICS[metric].unit)),
          ),
        }),
      );
    });
    return thin(all, mostPoints, across, (mark) => mark.y);
  });
  const estimates = series.flatMap(({ main, measured }) => [...main, ...measured]);
  const y = axis(words, {
    length: size.height,
    values: [
      ...estimates.flatMap(({ median, low = median, high = median }) => [low, high]),
      ...[...published, ...bounds.levels, ...bounds.breaches].map((mark) => mark.y),
    ],
    unit: metric ? METRICS[metric].unit : 'share',
    title: words.say(label),
    mayBeLog: metric !== undefined,
    upright: true,
  });

  const medians = (of: typeof estimates) =>
    of.map(({ x: at, median, tooltip: text }) => ({ x: at, y: median, tooltip: text, isMedian: true }));
  const bands = series.map(
    ({ arm, main }): Layer => ({
      mark: { type: 'area', color: arm.colour, fillOpacity: 0.2 },
      data: main.flatMap(({ x: at, low, high }) => (low === undefined ? [] : { x: at, y: low, y2: high })),
    }),
  );
  const curves = series.flatMap(({ arm, main, measured }): Layer[] => [
    {
      mark: { type: 'line', color: arm.colour, strokeDash: arm.dash },
      data: main.map(({ x: at, median }) => ({ x: at, y: median })),
    },
    {
      mark: { type: 'point', shape: arm.shape, fill: 'white', stroke: arm.colour, size: 150 },
      data: medians(measured),
    },
    {
      mark: {
        type: 'point',
        shape: arm.shape,
        color: arm.colour,
        size: slice.points.length > MOST_MARKED_POINTS ? 8 : 70,
      },
      data: medians(main),
    },
  ]);
  return panel(words, {
    x,
    y,
    layers: [
      ...labels,
      ...bands,
      {
        mark: {
          type: 'point',
          shape: 'diamond',
          size: 300,
          fill: 'transparent',
          stroke: INK,
          strokeWidth: 1,
        },
        data: published,
      },
      ...curves,
      ...boundLayers(bounds, placeOf),
    ],
  });
}
