// The search's page: its answer, and the objective against each constraint.

import { htmlTable, toHtml } from '../../report/answer/html.ts';
import { Html, html, prose } from '../../report/page/html.ts';
import { wholePage } from '../../report/page/shell.ts';
import { fontFaceCss } from '../../report/render/fonts.ts';
import { drawSvg } from '../../report/render/svg.ts';
import { textWidth } from '../../report/render/typeset.ts';
import { FONT_FAMILY } from '../../report/text/font.ts';
import { Wording } from '../../report/wording/wording.ts';
import type { Problem } from './problem.ts';
import { tradeOffs } from './trade-off.ts';
import type { Tuning } from './tune.ts';
import { describeVary, wordsFor } from './words.ts';

const STYLE = `
  body { font: 16px/1.5 "${FONT_FAMILY}", sans-serif; color: #1b1f24; background: #fff; max-width: 960px; margin: 2em auto; padding: 0 1em; }
  h1 { font-size: 1.3em; font-weight: 600; padding: .4em .8em; border-left: 6px solid #1a7f37; background: #f6f8fa; }
  h1.caution { border-color: #bf8700; } h1.failing { border-color: #b3261e; }
  td, .whole { white-space: nowrap; } h2 { font-size: 1.15em; margin-top: 2em; }
  svg { max-width: 100%; height: auto; } figure { margin: 1.5em 0; }
  .scrolls { overflow-x: auto; } table { border-collapse: collapse; }
  th, td { padding: .3em 1.2em .3em 0; text-align: left; border-bottom: 1px solid #d5d9df; } tbody th { font-weight: normal; }`;

export async function pageOf(problem: Problem, tuning: Tuning): Promise<string> {
  const { result } = tuning;
  const { headline, tone, settings, figures, notes } = wordsFor(result);
  const pictures: Html[] = [];
  const charts = tradeOffs(new Wording('en', textWidth), problem, tuning);
  for (const [index, { spec, title, description }] of charts.entries()) {
    pictures.push(new Html((await drawSvg(spec, { id: `trade-off-${index}`, title, description })).inline));
  }
  const body = html`<p>Tidegauge tuned the arm "${result.arm}" of ${result.name}.</p>
    <h1 class="${tone}">${prose(headline)}</h1>
    ${htmlTable('Settings', settings)}
    ${figures && html`<h2>${figures.title}</h2>${htmlTable(figures.title, figures)}`}
    ${toHtml([{ items: notes }])}
    ${pictures.length > 0 && html`<h2>The trade-offs</h2>`}
    ${pictures.map((picture) => html`<figure>${picture}</figure>`)}
    <h2>What was varied</h2>
    ${toHtml([{ items: describeVary(result) }])}
    <p>Beside this page: ${tuning.best && html`<a href="best.yaml">best.yaml</a> and `}<a href="candidates.csv">candidates.csv</a>.</p>`;
  return wholePage({ language: 'en', title: `Tuning ${result.name}`, style: fontFaceCss() + STYLE }, body);
}
