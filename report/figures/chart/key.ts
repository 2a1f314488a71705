// The legend. Vega's own neither wraps nor reads from the right.

import type { Wording } from '../../wording/wording.ts';
import { pixels } from './axis.ts';
import { widthOf } from './labels.ts';
import { type Datum, type Layer, panel, type View } from './panel.ts';
import { INK, LINE_HEIGHT, TEXT_STYLES } from './theme.ts';

export interface KeyEntry {
  label: string;
  /** A Vega symbol, or a path in a box from -1 to 1. */
  shape?: string;
  colour?: string;
  outline?: string;
  /** Draws a line, with these dashes. */
  dash?: number[];
}

export const SHAPES = {
  bar: 'M-1.7,-.8H1.7V.8H-1.7Z',
  tick: 'M-.2,-1.2H.2V1.2H-.2Z',
  interval: 'M-1.9,-.14H-.2V-1.2H.2V-.14H1.9V.14H.2V1.2H-.2V.14H-1.9Z',
  saltire: 'M-1,-.7L-.7,-1L0,-.3L.7,-1L1,-.7L.3,0L1,.7L.7,1L0,.3L-.7,1L-1,.7L-.3,0Z',
};

const ENTRY_GAP = 22;
const TEXT_GAP = 7;
/** The longest dash shows its gap beside the symbol. */
const DASHED_SWATCH = 48;

/** Flows the entries over `width` pixels, starting `gutter` pixels left of the plots. */
export function key(words: Wording, entries: KeyEntry[], width: number, gutter: number): View {
  const place = (offset: number): number => (words.isRtl ? width - offset : offset) - gutter;
  const strokes: Layer[] = [];
  const symbols: Datum[] = [];
  const texts: Datum[] = [];
  let [offset, top, bottom] = [0, 0, 0];
  for (const { label, shape, colour = INK, outline = 'none', dash } of entries) {
    const swatch = dash ? DASHED_SWATCH : 20;
    const lines = words.lines(label, width - swatch - TEXT_GAP, TEXT_STYLES.label);
    const extent = swatch + TEXT_GAP + widthOf(words, lines);
    if (offset + extent > width) [offset, top] = [0, bottom + 3];
    bottom = Math.max(bottom, top + lines.length * LINE_HEIGHT);
    const y = top + LINE_HEIGHT / 2;
    if (dash) {
      const mark = { type: 'rule', color: colour, strokeDash: dash, strokeWidth: 2.5 } as const;
      strokes.push({ mark, data: [{ x: place(offset), x2: place(offset + swatch), y }] });
    }
    if (shape) symbols.push({ x: place(offset + swatch / 2), y, shape, fill: colour, stroke: outline });
    texts.push({ x: place(offset + swatch + TEXT_GAP), y, text: lines.join('\n') });
    offset += extent + ENTRY_GAP;
  }
  return panel(words, {
    x: pixels(width - gutter, 'across'),
    y: pixels(bottom, 'down'),
    layers: [
      ...strokes,
      { mark: { type: 'point', size: 120, strokeWidth: 1.5 }, data: symbols },
      { mark: { type: 'text', align: words.isRtl ? 'right' : 'left' }, data: texts },
    ],
  });
}
