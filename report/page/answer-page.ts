// The page of a command that has one answer and a few figures, such as `tune`.

import type { Finding } from '../../engine/results/finding.ts';
import type { Block, CommandAnswer } from '../answer/answer.ts';
import { toHtml } from '../answer/html.ts';
import { restsOnBlock } from '../answer/rests-on.ts';
import { drawFigure } from '../figure-files.ts';
import type { FigureSpec } from '../figures/figures.ts';
import { PageVoice } from '../wording/page-voice.ts';
import type { Wording } from '../wording/wording.ts';
import { answerBlock, warningBlocks } from './answer.ts';
import { downloadLink, downloads } from './downloads.ts';
import { figureBlock } from './figure.ts';
import { type Html, html, prose } from './html.ts';
import { themedPage } from './themed.ts';

interface AnswerPage extends Pick<CommandAnswer, 'blocks' | 'warnings' | 'restsOn'> {
  title: string;
  /** These sentences head the page, and are not among the `blocks`. */
  lead: string[];
  tone: Finding['tone'];
  figures: FigureSpec[];
  /** These come after the figures. */
  details: Block;
  /** The text of each file that lies beside the page, by name. The page carries a copy. */
  files: Record<string, string>;
}

export async function answerPage(words: Wording, page: AnswerPage): Promise<string> {
  const voice = new PageVoice(words);
  const figures: Html[] = [];
  for (const figure of page.figures) {
    const drawn = await drawFigure(words, 'answer', figure, 'light');
    figures.push(figureBlock(words, drawn, false).block);
  }
  const links = Object.entries(page.files).map(([name, text]) => downloadLink(name.split('/'), name, text));
  const main = html`<main><section class="experiment">
    ${answerBlock(voice, page.lead, page.tone)}
    ${warningBlocks(page.warnings ?? [])}
    ${[...page.blocks, restsOnBlock(words, page.restsOn)].map(toHtml)}
    ${figures}${toHtml(page.details)}${downloads(voice, links)}</section></main>`;
  return themedPage(voice, { title: page.title, header: html`<h1>${prose(page.title)}</h1>`, main });
}
