/** Turns a line into positioned glyphs. Measuring and drawing share it, so they cannot disagree. */
import { type Font, type Glyph, openSync } from 'fontkit';
import { REGULAR, type TextStyle, type Weight } from '../text/font.ts';
import { printable } from '../text/markup.ts';
import { FONT_FILES } from './fonts.ts';
import { visualOrder } from './visual-order.ts';

export const UNITS_PER_EM = 1000;
const MISSING_GLYPH = 0;

/** In font units, with y upwards. */
export interface Typeset {
  glyphs: { glyph: Glyph; x: number; y: number }[];
  width: number;
}

const fonts: Partial<Record<Weight, Font>> = {};
// Shaping takes about half a millisecond a call, and figures share most of their words.
const shapedWords = new Map<string, Typeset>();
// Vega measures each label several times.
const lineWidths = new Map<string, number>();

/** The width of one line in pixels. */
export function textWidth(line: string, { fontSize, fontWeight = REGULAR }: TextStyle): number {
  const key = `${fontWeight} ${line}`;
  const width = lineWidths.get(key) ?? typeset(line, fontWeight).width;
  lineWidths.set(key, width);
  return (width * fontSize) / UNITS_PER_EM;
}

export function typeset(line: string, weight: Weight): Typeset {
  const glyphs: Typeset['glyphs'] = [];
  let width = 0;
  for (const { text, rtl } of visualOrder(printable(line))) {
    const words = text.match(/ |[^ ]+/g) ?? [];
    for (const word of rtl ? words.reverse() : words) {
      const shaped = shapeOnce(word, rtl, weight);
      for (const { glyph, x, y } of shaped.glyphs) glyphs.push({ glyph, x: width + x, y });
      width += shaped.width;
    }
  }
  return { glyphs, width };
}

export function lacksGlyphs({ glyphs }: Typeset): boolean {
  return glyphs.some(({ glyph }) => glyph.id === MISSING_GLYPH);
}

function shapeOnce(word: string, rtl: boolean, weight: Weight): Typeset {
  const key = `${weight} ${rtl} ${word}`;
  const shaped = shapedWords.get(key) ?? shape(word, rtl, weight);
  shapedWords.set(key, shaped);
  return shaped;
}

function shape(word: string, rtl: boolean, weight: Weight): Typeset {
  fonts[weight] ??= openSync(FONT_FILES[weight]) as Font;
  const run = fonts[weight].layout(word, [], undefined, undefined, rtl ? 'rtl' : 'ltr');
  let width = 0;
  const glyphs = run.glyphs.map((glyph, index) => {
    const { xAdvance = 0, xOffset = 0, yOffset = 0 } = run.positions?.[index] ?? {};
    const x = width + xOffset;
    // The viewer's own font will stand in for a missing glyph, so leave it a full em.
    width += glyph.id === MISSING_GLYPH ? UNITS_PER_EM : xAdvance;
    return { glyph, x, y: yOffset };
  });
  return { glyphs, width };
}
