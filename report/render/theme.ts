import type { Config } from 'vega-lite';
import { FONT_FAMILY, REGULAR, SEMIBOLD } from './fonts.ts';
import { SERIES_COLOURS, SERIES_DASHES, SERIES_SHAPES } from './palette.ts';
import type { TextStyle } from './typeset.ts';

/** What to measure and wrap each kind of text with. Sized for a figure 900 px wide that fills a slide. */
export const TEXT_STYLES = {
  title: { fontSize: 22, fontWeight: SEMIBOLD },
  subtitle: { fontSize: 14, fontWeight: REGULAR },
  heading: { fontSize: 15, fontWeight: SEMIBOLD },
  label: { fontSize: 14, fontWeight: REGULAR },
} satisfies Record<string, TextStyle>;

const INK = '#1b1f24';
const MUTED_INK = '#4d5560';
const AXIS_LINE = '#8b939e';
const GRID_LINE = '#e6e9ed';
const NO_LIMIT = 0;

const { title, subtitle, heading, label } = TEXT_STYLES;

// Arabic climbs and descends further than Latin, so lines need more room than Vega gives them.
const lineHeight = ({ fontSize }: TextStyle): number => Math.round(fontSize * 1.4);

const guideText = {
  labelColor: INK,
  labelFontSize: label.fontSize,
  labelLimit: NO_LIMIT,
  titleColor: INK,
  titleFontSize: heading.fontSize,
  titleFontWeight: heading.fontWeight,
  titleLimit: NO_LIMIT,
  titleLineHeight: lineHeight(heading),
};

export const THEME: Config = {
  background: 'white',
  padding: 20,
  font: `${FONT_FAMILY}, sans-serif`,
  // A figure is described as a whole; a sentence for each of 3,000 marks only costs time.
  aria: false,
  // A name with a line break in it becomes two lines, which is how a wrapped label gets through a scale.
  lineBreak: '\n',
  view: { stroke: null },
  title: {
    ...title,
    anchor: 'start',
    frame: 'bounds',
    color: INK,
    lineHeight: lineHeight(title),
    offset: 18,
    subtitleColor: MUTED_INK,
    subtitleFontSize: subtitle.fontSize,
    subtitleLineHeight: lineHeight(subtitle),
    subtitlePadding: 10,
  },
  axis: {
    ...guideText,
    domainColor: AXIS_LINE,
    tickColor: AXIS_LINE,
    gridColor: GRID_LINE,
    labelLineHeight: lineHeight(label),
    labelPadding: 6,
    labelSeparation: 8,
    maxExtent: 10_000,
    titlePadding: 12,
  },
  legend: {
    ...guideText,
    orient: 'bottom',
    columnPadding: 20,
    rowPadding: 6,
    symbolLimit: NO_LIMIT,
    symbolSize: 130,
    symbolOpacity: 1,
  },
  header: { ...guideText, labelFontWeight: SEMIBOLD, labelLineHeight: lineHeight(label) },
  mark: { color: SERIES_COLOURS[0] },
  text: { ...label, color: INK, lineHeight: lineHeight(label) },
  point: { filled: true, size: 60 },
  line: { strokeWidth: 2.5 },
  range: { category: SERIES_COLOURS, symbol: SERIES_SHAPES, strokeDash: SERIES_DASHES } as Config['range'],
};
