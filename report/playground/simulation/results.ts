// The finding, the tables and the figures, each by the report's own code.

import type { Evaluation } from '../../../engine/evaluate.ts';
import { toHtml } from '../../answer/html.ts';
import type { Experiment } from '../../figures/data/experiment.ts';
import { type FigureSpec, figureSpecs, type Wording } from '../../figures/figures.ts';
import { answerBlock, caveats, expectationList, judge } from '../../page/answer.ts';
import { claimList } from '../../page/claims.ts';
import { html } from '../../page/html.ts';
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
  const judged = await judge(voice, experiment, async (onRow) => comparison.forEach(onRow));
  const figures: FigureSpec[] = [];
  for await (const figure of figureSpecs(experiment, words)) if (figures.push(figure) && !isWhole) break;
  const answer = [
    answerBlock(voice, judged.sentences, record.source ? judged.finding.tone : 'lesson'),
    isWhole && [expectationList(voice, judged), caveats(voice, judged)],
  ];
  const blocks = figures.map(({ name }) => ({ name, block: html`` }));
  return {
    answer: html`${answer}`.markup,
    tables: html`${judged.tables.map(toHtml)}`.markup,
    claims: html`${isWhole && claimList(voice, { experiment, figures: blocks })}`.markup,
    figures,
  };
}
