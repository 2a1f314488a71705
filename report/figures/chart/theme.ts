import type { Config } from 'vega-lite';
import { FONT_FAMILY, REGULAR, SEMIBOLD, type TextStyle } from '../../text/font.ts';

/** What to measure and wrap each kind of text with. */
export const TEXT_STYLES = {
  title: { fontSize: 22, fontWeight: SEMIBOLD },
  caption: { fontSize: 13, fontWeight: REGULAR },
  heading: { fontSize: 15, fontWeight: SEMIBOLD },
  axis: { fontSize: 14, fontWeight: SEMIBOLD },
  label: { fontSize: 14, fontWeight: REGULAR },
} satisfies Record<string, TextStyle>;

export const INK = '#1b1f24';
export const MUTED_INK = '#4d5560';
export const PALE = '#e9ecf0';
export const GREY = '#8b939e';
/** Behind a row or an inset. */
export const BAND = '#f3f5f8';
/** For the marks of a row or a panel that is named after its arm, so that one swatch serves them all. */
export const ACCENT = '#0b56b0';
/** An area beside or behind marks in the accent. */
export const LIGHT_ACCENT = '#a9c6ea';
/** For whatever went wrong, in every form. No arm has this colour. */
export const TROUBLE = '#d1242f';
export const LIMIT_DASH = [6, 4];
const GRID_LINE = '#e6e9ed';
const NO_LIMIT = 0;
export const PADDING = 20;

const { title, axis, label } = TEXT_STYLES;

// Arabic climbs and descends further than Latin, so lines need more room than Vega gives them.
const lineHeight = ({ fontSize }: TextStyle): number => Math.round(fontSize * 1.4);

export const LINE_HEIGHT = lineHeight(label);
export const TITLE_LINE_HEIGHT = lineHeight(title);

export const THEME: Config = {
  background: 'white',
  padding: PADDING,
  font: `${FONT_FAMILY}, sans-serif`,
  // A figure is described as a whole; a sentence for each of 3,000 marks only costs time.
  aria: false,
  // A name with a line break in it becomes two lines, which is how a wrapped label gets through a scale.
  lineBreak: '\n',
  view: { stroke: null },
  title: { ...title, anchor: 'start', frame: 'bounds', color: INK, lineHeight: TITLE_LINE_HEIGHT },
  axis: {
    labelColor: INK,
    labelFontSize: label.fontSize,
    labelLimit: NO_LIMIT,
    titleColor: INK,
    titleFontSize: axis.fontSize,
    titleFontWeight: axis.fontWeight,
    titleLimit: NO_LIMIT,
    titleLineHeight: LINE_HEIGHT,
    domainColor: GREY,
    tickColor: GREY,
    gridColor: GRID_LINE,
    labelLineHeight: lineHeight(label),
    labelPadding: 6,
    labelSeparation: 8,
    maxExtent: 10_000,
    titlePadding: 11,
  },
  text: { ...label, color: INK, lineHeight: lineHeight(label) },
  point: { filled: true, size: 60, opacity: 1 },
  line: { strokeWidth: 2.5 },
};
