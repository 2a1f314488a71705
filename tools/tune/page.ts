// The search's page: its answer, and the objective against each constraint.

import { answerPage } from '../../report/page/answer-page.ts';
import { textWidth } from '../../report/render/typeset.ts';
import { Wording } from '../../report/wording/wording.ts';
import { describeVary, listNotes, wordGrounds } from './answer.ts';
import type { Problem } from './problem.ts';
import { figuresBlock, settingsTable } from './tables.ts';
import { tradeOffs } from './trade-off.ts';
import type { Tuning } from './tune.ts';
import { leadFor } from './words.ts';

/** `files` has the text of those that lie beside the page. */
export function tunePage(problem: Problem, tuning: Tuning, files: Record<string, string>): Promise<string> {
  const { result } = tuning;
  const { sentences, tone } = leadFor(result);
  const words = new Wording('en', textWidth);
  return answerPage(words, {
    title: `Tuning ${result.name}`,
    lead: sentences,
    tone,
    blocks: [
      [{ heading: `Settings for "${result.arm}"` }, settingsTable(result)],
      figuresBlock(result, 'page'),
    ],
    ...wordGrounds(result),
    figures: tradeOffs(words, problem, tuning),
    details: [{ heading: 'What was searched' }, { items: describeVary(result) }, ...listNotes(result)],
    files,
  });
}
