// The finding, the tables and the figures, each by the report's own code.

import type { Evaluation } from '../../../engine/evaluate.ts';
import { needsSaying } from '../../../engine/results/manifest.ts';
import { toHtml } from '../../answer/html.ts';
import type { Experiment } from '../../figures/data/experiment.ts';
import { type FigureSpec, figureSpecs, type Wording } from '../../figures/figures.ts';
import { answerBlock, expectationList, judge, warningBlocks } from '../../page/answer.ts';
import { claimList } from '../../page/claims.ts';
import { html } from '../../page/html.ts';
import { pageTables } from '../../run/page-tables.ts';
import { wordFinding } from '../../wording/finding.ts';
import { PageVoice } from '../../wording/page-voice.ts';
import type { Results } from '../messages.ts';

/** Until the runs are `whole`, there is one figure, and neither a verdict on a claim nor a warning. */
export async function resultsOf(
  words: Wording,
  experiment: Experiment,
  { comparison }: Evaluation,
  isWhole: boolean,
): Promise<Omit<Results, 'runs' | 'runsDone'>> {
  const { record } = experiment;
  const voice = new PageVoice(words, record);
  const judged = await judge(experiment, async (onRow) => comparison.forEach(onRow));
  const figures: FigureSpec[] = [];
  for await (const figure of figureSpecs(experiment, words)) if (figures.push(figure) && !isWhole) break;
  const warnings = record.warnings.filter((each) => needsSaying(record, each));
  const answer = [
    answerBlock(voice, wordFinding(voice, judged.finding), record.source ? judged.finding.tone : 'lesson'),
    isWhole && [expectationList(voice, judged.checks), warningBlocks(voice, warnings)],
  ];
  const blocks = figures.map(({ name }) => ({ name, block: html`` }));
  return {
    answer: html`${answer}`.markup,
    tables: html`${toHtml(pageTables(voice, experiment, judged))}`.markup,
    claims: html`${isWhole && claimList(voice, { experiment, figures: blocks })}`.markup,
    figures,
  };
}
