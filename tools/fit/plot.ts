// The held-out half and its simulation together: the share of requests that took longer than each time.

import { formatNumber } from '../../engine/results/format.ts';
import { axis } from '../../report/figures/chart/axis.ts';
import { compose } from '../../report/figures/chart/chart.ts';
import { SERIES_COLOURS, SERIES_DASHES } from '../../report/figures/chart/palette.ts';
import { beside, type Datum, panel, type View } from '../../report/figures/chart/panel.ts';
import { AXIS_GUTTER, plotWidth } from '../../report/figures/chart/size.ts';
import { type Drawing, drawSvg } from '../../report/render/svg.ts';
import { textWidth } from '../../report/render/typeset.ts';
import { Wording } from '../../report/wording/wording.ts';
import type { Samples } from './check.ts';

const GAP = 100;
const MOST_CORNERS = 150;
const TITLES = { first_text: 'Time to the first text', latency: 'Latency' };
export const SERIES = (['observed', 'simulated'] as const).map((name, index) => ({
  name,
  label: name,
  colour: SERIES_COLOURS[index],
  dash: SERIES_DASHES[index],
}));

export function drawChecks(
  checks: { name?: string; predicts?: string; samples: Samples[] }[],
  verdict: string,
  seed: number,
): Promise<Drawing> {
  const words = new Wording('en', textWidth);
  const { spec, title, description } = compose(words, {
    title: verdict.replaceAll('; ', ';\n'),
    caption: [
      checks.some(({ predicts }) => predicts)
        ? `Observed: requests that the mock was not fitted on. Simulated: the same load on the virtual clock (seed ${seed}).`
        : `Observed: three of six stretches of the log, outside any spell. Simulated: the same requests on the virtual clock (seed ${seed}), against a mock fitted on the other three.`,
      'Only requests that succeeded are drawn. A curve passes its p50 at 50%, its p95 at 5% and its p99 at 1%.',
    ],
    description: ['The share of requests that took longer than each time, observed and simulated.'],
    key: SERIES,
    gutter: AXIS_GUTTER,
    rows: checks.map(({ name, predicts, samples }) =>
      beside(
        samples.map((each) =>
          panelOf(
            words,
            each,
            samples.length,
            [name, predicts && `Predicting ${predicts}`].filter(Boolean).join(', '),
          ),
        ),
        GAP,
      ),
    ),
  });
  return drawSvg(spec, { id: 'fit', title, description });
}

function panelOf(words: Wording, samples: Samples, columns: number, name: string | undefined): View {
  const { time, observed } = samples;
  // Below one request's share the log says nothing, and below 0.1% the simulation says little.
  const least = Math.min(0.02, Math.max(1 / observed.length, 0.001));
  const curves = SERIES.map((series) => ({ ...series, data: curveOf(samples[series.name], least) }));
  const values = curves.flatMap(({ data }) => data.map(({ x }) => x as number));
  return panel(words, {
    heading: `${name ? `${name}: ` : ''}${formatNumber(observed.length)} held out`,
    x: axis(words, {
      length: plotWidth(words.frame, AXIS_GUTTER, columns, GAP),
      values,
      unit: 'ms',
      title: TITLES[time],
      mayBeLog: true,
    }),
    y: axis(words, {
      length: 240,
      values: [least, 1],
      unit: 'share',
      title: 'Took longer',
      mayBeLog: true,
      upright: true,
    }),
    layers: curves.map(({ colour, dash, data }) => ({
      mark: { type: 'line', color: colour, strokeDash: dash, order: false },
      data,
    })),
  });
}

/** Corners evenly spaced on the logarithmic axis, so that the tail keeps its detail. */
function curveOf(sorted: Float64Array, least: number): Datum[] {
  const { length } = sorted;
  const counts = Array.from({ length: MOST_CORNERS + 1 }, (_, step) =>
    Math.ceil(length * least ** (step / MOST_CORNERS) - 1e-9),
  );
  return [...new Set(counts)].map((slower) => ({ x: sorted[length - slower], y: slower / length }));
}
