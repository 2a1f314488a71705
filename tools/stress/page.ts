// The page of `stress`, and its figures as files.

import { drawFigure, saveFigure } from '../../report/figure-files.ts';
import { answerPage } from '../../report/page/answer-page.ts';
import { textWidth } from '../../report/render/typeset.ts';
import { Wording } from '../../report/wording/wording.ts';
import { explainMargins, listStressNotes, STRESS_FILES, wordStressGrounds } from './answer.ts';
import type { Breaks } from './breaks.ts';
import { describeLevels } from './names.ts';
import { plotMap } from './plot-map.ts';
import { plotMargins } from './plot-margins.ts';
import type { StressResult } from './result.ts';
import { armTable, marginsTable } from './tables.ts';
import { describeBreakage, stressLead } from './words.ts';

/** Saves the figures in `dir`, and gives the text of the page, which carries a copy of `files`. */
export async function drawPage(
  result: StressResult,
  breaks: Breaks['all'],
  files: Record<string, string>,
  dir: string,
): Promise<string> {
  const { margins, map } = result;
  const words = new Wording('en', textWidth);
  const figures = [
    ...(map ? [plotMap(words, map, result)] : []),
    ...(margins.length > 0 ? [plotMargins(words, result)] : []),
  ];
  for (const figure of figures) {
    const drawn = await drawFigure(words, 'answer', figure, 'light');
    await saveFigure(dir, { ...drawn, folder: [STRESS_FILES.figures] }, { theme: 'light', size: words.size });
  }
  const { sentences, tone } = stressLead(result);
  const byArm = result.arms
    .map(({ arm }) => margins.filter((each) => each.arm === arm))
    .filter(({ length }) => length > 0);
  const items = breaks.map(
    ({ arm, breakage }) =>
      `"${arm}" under ${describeLevels(breakage.levels)}: ${describeBreakage(breakage)}. See ${breakage.file}.`,
  );
  return answerPage(words, {
    title: `Stressing ${result.name}`,
    lead: sentences,
    tone,
    blocks: [[marginsTable(margins), explainMargins(result)], listStressNotes(result)],
    ...wordStressGrounds(result),
    figures,
    details: [
      ...(byArm.length > 1 ? [{ heading: 'Each arm in full' }, ...byArm.map(armTable)] : []),
      items.length > 0 && { heading: 'Every break' },
      { items },
    ],
    files,
  });
}
