// The share of all jobs completed within each time. A policy that gives up stops short of 100%.

import { quantileSorted } from 'simple-statistics';
import { axis, shareAxis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { type Layer, panel, tooltip } from '../chart/panel.ts';
import { AXIS_GUTTER, plotWidth } from '../chart/size.ts';
import type { DrawnRun } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import { findingOf, oneRun } from './one-run.ts';
import { tellShortfall, wholeShare } from './shortfall.ts';

const MOST_CORNERS = 200;
const MARKED_PERCENTILES = [50, 95, 99];

export async function latency(input: FormInput): Promise<Chart> {
  const { experiment, words } = input;
  const { point, drawn, caption } = await oneRun(input);
  for (const { latencies } of drawn) latencies.sort((a, b) => a - b);
  const values = drawn.flatMap(({ latencies }) => [...latencies.slice(0, 1), ...latencies.slice(-1)]);
  const x = axis(words, {
    length: plotWidth(words.frame, AXIS_GUTTER),
    values,
    unit: 'ms',
    title: words.say('axis.latency'),
    mayBeLog: true,
  });
  const y = shareAxis(words, words.say('axis.completed-within'));

  const layers = drawn.flatMap(({ arm, latencies, metrics }): Layer[] => {
    const { length } = latencies;
    if (length === 0) return [];
    const shareAt = (rank: number): number => rank / (metrics.jobs as number);
    const corners = Math.min(length, MOST_CORNERS);
    const ranks = Array.from({ length: corners }, (_, index) => Math.ceil(((index + 1) * length) / corners));
    const curve = [
      { x: latencies[0], y: 0 },
      ...ranks.map((rank) => ({ x: latencies[rank - 1], y: shareAt(rank) })),
      { x: x.end, y: shareAt(length) },
    ];
    const marks = MARKED_PERCENTILES.map((percentile) => {
      const rank = Math.ceil((percentile * length) / 100);
      const time = words.time(latencies[rank - 1] as number);
      const text = words.say('tip.completed-within', { share: words.share(shareAt(rank)), time });
      return { x: latencies[rank - 1], y: shareAt(rank), tooltip: tooltip(words.arm(arm), text) };
    });
    // A thinned curve joins its points directly, because steps between them would overstate the times.
    const interpolate = corners < length ? 'linear' : 'step-after';
    return [
      {
        mark: { type: 'line', color: arm.colour, strokeDash: arm.dash, interpolate, order: false },
        data: curve,
      },
      { mark: { type: 'point', color: arm.colour, shape: arm.shape, size: 90 }, data: marks },
    ];
  });

  const p95 = ({ latencies }: DrawnRun): number =>
    latencies.length > 0 ? quantileSorted(latencies, 0.95) : Number.MAX_VALUE;
  // The drawn run may be one that did not collapse.
  const missing = ({ arm }: DrawnRun): string => {
    const rows = experiment.runsOf(point, arm);
    const shortfall = tellShortfall(words, rows);
    return rows.length > 1 && wholeShare(rows) < 1 ? words.say('shortfall.in-all', { shortfall }) : shortfall;
  };
  const clause = (run: DrawnRun): string => {
    const arm = words.quotedArm(run.arm);
    if (run.latencies.length === 0) return words.say('finding.none-completed', { arm });
    const text = words.say('finding.latency', { arm, time: words.time(p95(run)) });
    return words.say('finding.incomplete', { text, shortfall: missing(run) });
  };
  return {
    ...findingOf(input, point, drawn, clause, p95),
    caption,
    notes: [words.say('caption.latency')],
    key: drawn.map((run) => ({
      ...run.arm,
      // The height at which its curve ends.
      label: words.say('heading.load', {
        arm: words.arm(run.arm),
        share: words.share(run.latencies.length / (run.metrics.jobs || 1)),
      }),
    })),
    rows: [panel(words, { x, y, layers })],
  };
}
