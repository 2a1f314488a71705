// On a shared time axis, a short run is a sliver. It is drawn again, magnified, in the room that it leaves.

import { type Axis, roundUp } from '../chart/axis.ts';
import { widthOf } from '../chart/labels.ts';
import type { Datum, Layer } from '../chart/panel.ts';
import { BAND, GREY, LINE_HEIGHT, TEXT_STYLES } from '../chart/theme.ts';
import type { Wording } from '../wording/wording.ts';

/** Shares of the axis: the longest run that gets an inset, and where the inset lies. */
const [SLIVER, FROM, TO] = [0.12, 0.3, 0.96];

export interface Inset {
  /** What `draw` makes of the short run's own axis, framed and moved into the inset. */
  layers(draw: (x: Axis) => Layer[]): Layer[];
  /** Says what the inset is, `y` pixels under the top of the plot. */
  label(y: number): Layer;
  /** The times at its two ends, so that it is not read against the axis below. */
  ends: Layer;
}

export function insetFor(words: Wording, x: Axis, endMs: number): Inset | undefined {
  if (endMs <= 0 || endMs > SLIVER * x.end) return undefined;
  const step = roundUp(endMs / 10);
  const end = Math.ceil(endMs / step) * step;
  const place = (ms: number): number => x.end * (FROM + ((TO - FROM) * ms) / end);
  const length = x.length * (TO - FROM);
  const own: Axis = { ...x, end, length, at: (ms) => (length * ms) / end };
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
  return {
    layers: (draw) => [frame, ...draw(own).map(({ mark, data }) => ({ mark, data: data.map(moved) }))],
    label: (y) => ({
      mark: { type: 'text', y: y - (text.length - 1) * LINE_HEIGHT, align: 'right', ...TEXT_STYLES.axis },
      data: [{ x: place(end), text: text.join('\n') }],
    }),
    ends: {
      mark: { type: 'text', y: 12, ...TEXT_STYLES.axis },
      data: [
        { x: place(0), text: words.value(0), dx: 3 },
        { x: place(end), text: words.time(end), dx: -widthOf(words, [words.time(end)]) / 2 },
      ],
    },
  };
}
