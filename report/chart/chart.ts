// Puts a form's panels between the finding and the caption.

import type { TopLevelSpec } from 'vega-lite';
import { withoutDirection } from '../render/direction.ts';
import { LINE_HEIGHT, MUTED_INK, PADDING, TEXT_STYLES, THEME, TITLE_LINE_HEIGHT } from '../render/theme.ts';
import type { Wording } from '../wording/wording.ts';
import { pixels } from './axis.ts';
import { type KeyEntry, key } from './key.ts';
import { panel, type View } from './panel.ts';
import { WIDTH } from './size.ts';

const ROW_GAP = 18;

export interface Chart {
  /** The finding. */
  title: string;
  /** Sentences: which runs, on which clock, from which seed. */
  caption: string[];
  /** Sentences that stand in for the picture. */
  description: string[];
  key: KeyEntry[];
  /** The room left of the plots. */
  gutter: number;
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
  const { title, gutter } = chart;
  const caption = chart.caption.join(' ');
  const description = chart.description.join(' ');
  const titleLines = words.lines(chart.title, WIDTH, TEXT_STYLES.title);
  const captionLines = words.lines(caption, WIDTH, TEXT_STYLES.caption);
  const [left, right] = [-gutter, WIDTH - gutter];
  const captionPanel = panel(words, {
    x: pixels(right, 'across'),
    y: pixels(captionLines.length * LINE_HEIGHT + 6, 'down'),
    layers: [
      // The rule also gives every figure the same width.
      { mark: { type: 'rule', color: '#d5d9df' }, data: [{ x: left, x2: right, y: 0 }] },
      {
        mark: {
          type: 'text',
          align: words.isRtl ? 'right' : 'left',
          color: MUTED_INK,
          ...TEXT_STYLES.caption,
        },
        data: [{ x: words.isRtl ? right : left, y: 18, text: captionLines.join('\n') }],
      },
    ],
  });
  const legend = chart.key.length > 0 ? [key(words, chart.key, WIDTH, gutter)] : [];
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
