// Puts a form's panels between the finding and the caption.

import type { TopLevelSpec } from 'vega-lite';
import { withoutDirection } from '../../text/direction.ts';
import { capitalised, type Wording } from '../../wording/wording.ts';
import { pixels } from './axis.ts';
import { type KeyEntry, key } from './key.ts';
import { fromReadingSide, panel, type View } from './panel.ts';
import { AXIS_GUTTER } from './size.ts';
import { LINE_HEIGHT, MUTED_INK, PADDING, TEXT_STYLES, THEME, TITLE_LINE_HEIGHT } from './theme.ts';

const ROW_GAP = 18;

/** A sentence or a key entry that does not apply is `false`. */
export interface Chart {
  /** The finding, with a line break after each clause. */
  title: string;
  /** Sentences: which runs, on which clock, from which seed. */
  caption: (string | false)[];
  /** Sentences on how to read the marks, for which a slide has no room. */
  notes?: (string | false)[];
  /** Sentences that stand in for the picture. */
  description: string[];
  key: (KeyEntry | false)[];
  /** The room left of the plots, if it is not that of an upright axis. */
  gutter?: number;
  rows: View[];
}

export interface Composed {
  spec: TopLevelSpec;
  title: string;
  caption: string;
  description: string;
  /** The pixels that the title takes at the top and the caption at the bottom. */
  margins: { top: number; bottom: number };
}

export function compose(words: Wording, chart: Chart): Composed {
  const { gutter = AXIS_GUTTER } = chart;
  const { width } = words.frame;
  const title = capitalised(chart.title).replaceAll('\n', ' ');
  const notes = words.size === 'slide' ? [] : (chart.notes ?? []);
  const caption = [...chart.caption, ...notes].filter((sentence) => sentence !== false).join(' ');
  const description = chart.description.join(' ');
  const titleLines = breakTitle(words, capitalised(chart.title));
  const captionLines = words.lines(caption, width, TEXT_STYLES.caption);
  const [left, right] = [-gutter, width - gutter];
  const captionPanel = panel(words, {
    x: pixels(right, 'across'),
    y: pixels(captionLines.length * LINE_HEIGHT + 6, 'down'),
    layers: [
      // The rule also gives every figure the same width.
      { mark: { type: 'rule', color: '#d5d9df' }, data: [{ x: left, x2: right, y: 0 }] },
      {
        mark: {
          type: 'text',
          ...fromReadingSide(words, left, right),
          color: MUTED_INK,
          ...TEXT_STYLES.caption,
        },
        data: [{ y: 18, text: captionLines.join('\n') }],
      },
    ],
  });
  const entries = chart.key.filter((entry) => entry !== false);
  const legend = entries.length > 0 ? [key(words, entries, width, gutter)] : [];
  const spec = {
    $schema: 'https://vega.github.io/schema/vega-lite/v6.json',
    description: withoutDirection(`${title}. ${description} ${caption}`),
    title: { text: titleLines, anchor: words.isRtl ? 'end' : 'start', offset: ROW_GAP },
    vconcat: [...legend, ...chart.rows, captionPanel],
    spacing: ROW_GAP,
    config: THEME,
  };
  const margins = {
    top: PADDING + titleLines.length * TITLE_LINE_HEIGHT,
    bottom: PADDING + captionLines.length * LINE_HEIGHT + 14,
  };
  return { spec: spec as unknown as TopLevelSpec, title, caption, description, margins };
}

/** A line for each clause reads best, if that takes no more lines or each clause fits on one. */
function breakTitle(words: Wording, title: string): string[] {
  const linesOf = (text: string, most: number): string[] => words.lines(text, most, TEXT_STYLES.title);
  const { width } = words.frame;
  const flowing = title.replaceAll('\n', ' ');
  const { length } = linesOf(flowing, width);
  const byClause = linesOf(title, width);
  if (
    length > 1 &&
    (byClause.length === length || byClause.length === title.split('\n').length) &&
    title !== flowing
  )
    return byClause;
  // Lines of even length leave no single word on the last.
  const widths = [0.6, 0.7, 0.8, 0.9, 1].map((share) => share * width);
  return linesOf(flowing, widths.find((each) => linesOf(flowing, each).length === length) ?? width);
}
