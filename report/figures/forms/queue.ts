// What the provider holds over time: the generations in flight and, above them, its queue.

import type { Wording } from '../../wording/wording.ts';
import { axis, roundUp, untitled } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { hoverColumns, inRowsOf, type Layer, onOneScale, tooltip } from '../chart/panel.ts';
import { columnsFor } from '../chart/size.ts';
import { ACCENT, LIGHT_ACCENT, TROUBLE } from '../chart/theme.ts';
import type { DrawnRun } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import { findingOf, oneRun, runTimeAxis } from './one-run.ts';
import { wholeShare } from './shortfall.ts';

const STEPS = 120;
const COLUMN_GAP = 30;

/** From the bottom up. */
const BANDS = [
  { spans: 'generations', label: 'key.generating', colour: ACCENT },
  { spans: 'queued', label: 'key.in-queue', colour: LIGHT_ACCENT },
  { spans: 'abandoned', label: 'key.abandoned', colour: TROUBLE },
] as const;

export async function queue(input: FormInput): Promise<Chart> {
  const { words } = input;
  const { point, drawn, caption } = await oneRun(input);
  const longest = Math.max(...drawn.map(({ endMs }) => endMs));
  const step = roundUp(Math.max(1, longest / STEPS));
  const means = new Map(
    drawn.map((run) => [run, BANDS.map(({ spans }) => run[spans].meansBy(step, run.endMs))]),
  );
  const columns = columnsFor(drawn.length);
  const x = runTimeAxis(words, [longest], columns, COLUMN_GAP);
  const y = axis(words, {
    length: drawn.length > columns ? 150 : 300,
    values: [0, ...[...means.values()].map((bands) => Math.max(...stacked(bands)))],
    unit: 'count',
    title: words.say('axis.at-provider'),
    upright: true,
  });
  const rows = inRowsOf(columns, drawn).map((row, index, all) => {
    const panels = row.map((run) => ({
      x: index === all.length - 1 ? x : untitled(x),
      heading: words.say('heading.load', {
        arm: words.arm(run.arm),
        share: words.share(wholeShare([run.metrics])),
      }),
      layers: areas(words, means.get(run) as number[][], step, run.endMs),
    }));
    return onOneScale(words, y, COLUMN_GAP, panels);
  });

  const peak = (run: DrawnRun): number =>
    Math.round(Math.max(...stacked((means.get(run) as number[][]).slice(1))));
  const clause = (run: DrawnRun): string =>
    words.say('finding.queue', { arm: words.quotedArm(run.arm), peak: peak(run) });
  return {
    ...findingOf(input, point, drawn, clause, peak),
    caption,
    notes: [words.say('caption.steps', { step: words.time(step) })],
    key: BANDS.filter(({ spans }) => drawn.some((run) => run[spans].totalMs > 0)).map(
      ({ label, colour }) => ({
        label: words.say(label),
        shape: SHAPES.bar,
        colour,
      }),
    ),
    rows,
  };
}

/** The height of these bands together, in each step. */
function stacked(bands: number[][]): number[] {
  return bands.reduce((heights, band) => heights.map((height, index) => height + (band[index] as number)));
}

function areas(words: Wording, bands: number[][], step: number, endMs: number): Layer[] {
  const layers = BANDS.flatMap(({ colour }, index): Layer | [] => {
    // An empty band would still show as a fringe around the one below it.
    if (!bands[index]?.some((mean) => mean > 0)) return [];
    const heights = stacked(bands.slice(0, index + 1));
    const data = [...heights.map((y, at) => ({ x: at * step, y })), { x: endMs, y: heights.at(-1) }];
    return { mark: { type: 'area', interpolate: 'step-after', color: colour }, data };
  });
  const tips = stacked(bands).map((_, at) => ({
    x: at * step,
    x2: Math.min(endMs, (at + 1) * step),
    tooltip: tooltip(
      words.time(at * step),
      ...BANDS.map(({ label }, index) => words.labelled(label, bands[index]?.[at] as number)),
    ),
  }));
  // Each area reaches down to zero, so the tallest is drawn first.
  return [...layers.reverse(), hoverColumns(tips)];
}
