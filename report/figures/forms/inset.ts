// On a shared time axis, a short run is a sliver. It is drawn again, magnified, in the room that it leaves.

import type { Wording } from '../../wording/wording.ts';
import { type ChartAxis, roundUp, withTicks } from '../chart/axis.ts';
import type { Datum, Layer } from '../chart/panel.ts';
import { BAND, GREY, LINE_HEIGHT, TEXT_STYLES } from '../chart/theme.ts';

/** Shares of the axis: the longest run that gets an inset, and where the inset lies. */
const [SLIVER, FROM, TO] = [0.12, 0.3, 0.96];

export interface Inset {
  /** What `draw` makes of the short run's own axis, framed and moved into the inset. */
  layers(draw: (x: ChartAxis) => Layer[]): Layer[];
  /** Says what the inset is, `y` pixels under the top of the plot. */
  label(y: number): Layer;
  /** The shared axis with a word in place of its numbers, which would read as one scale with the inset's. */
  outer: ChartAxis;
  /** Its own times in their place. */
  ticks(plotHeight: number): Layer;
}

export function insetFor(words: Wording, x: ChartAxis, endMs: number): Inset | undefined {
  if (endMs <= 0 || endMs > SLIVER * x.end) return undefined;
  const step = roundUp(endMs / 10);
  const end = Math.ceil(endMs / step) * step;
  const place = (ms: number): number => x.end * (FROM + ((TO - FROM) * ms) / end);
  const length = x.length * (TO - FROM);
  const own: ChartAxis = { ...x, end, length, at: (ms) => (length * ms) / end };
  const moved = (datum: Datum): Datum => ({
    ...datum,
    ...(datum.x !== undefined && { x: place(datum.x) }),
    ...(datum.x2 !== undefined && { x2: place(datum.x2) }),
  });
  const frame: Layer = {
    mark: { type: 'rect', fill: BAND, stroke: GREY },
    data: [{ x: place(-0.03 * end), x2: place(1.03 * end) }],
  };
  const text = words.lines(words.say('axis.inset', { time: words.time(end) }), length, TEXT_STYLES.axis);
  const outer = withTicks(x, [0]);
  const unmagnified = words.line(words.say('axis.unmagnified'));
  return {
    layers: (draw) => [frame, ...draw(own).map(({ mark, data }) => ({ mark, data: data.map(moved) }))],
    label: (y) => ({
      mark: { type: 'text', y: y - (text.length - 1) * LINE_HEIGHT, align: 'right', ...TEXT_STYLES.axis },
      data: [{ x: place(end), text: text.join('\n') }],
    }),
    outer: { ...outer, guide: { ...outer.guide, labelExpr: JSON.stringify(unmagnified) } },
    ticks: (plotHeight) => ({
      mark: { type: 'text', y: plotHeight + 18, ...TEXT_STYLES.axis },
      data: [0, end / 2, end].map((ms) => ({ x: place(ms), text: ms ? words.time(ms) : words.value(0) })),
    }),
  };
}
