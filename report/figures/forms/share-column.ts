import type { Wording } from '../../wording/wording.ts';
import { type ChartAxis, pixels } from '../chart/axis.ts';
import { panel, type View } from '../chart/panel.ts';
import { INK, MUTED_INK, TEXT_STYLES, TROUBLE } from '../chart/theme.ts';
import { SHORTFALLS, type ShortfallName } from './shortfall.ts';
import type { PlacedStrip } from './strips.ts';

export const SHARE_COLUMN = 64;

/** Each row's share not completed, or degraded, as a column of numbers. */
export function shareColumn(
  words: Wording,
  kind: ShortfallName,
  chartRows: PlacedStrip[],
  y: ChartAxis,
): View {
  const x = pixels(SHARE_COLUMN, 'across');
  const title = words.lines(words.say(kind), SHARE_COLUMN + 30, TEXT_STYLES.axis);
  const shares = chartRows.map(({ item, middle }) => {
    const share = SHORTFALLS[kind](item.rows);
    return {
      y: middle,
      text: words.share(share),
      color: share === 0 ? MUTED_INK : kind === 'incomplete' ? TROUBLE : INK,
    };
  });
  return panel(words, {
    x: { ...x, guide: { title, values: [], domain: false } },
    y,
    layers: [{ mark: { type: 'text', x: SHARE_COLUMN / 2 }, data: shares }],
  });
}
