import type { Drawn } from '../figure-files.ts';
import type { Wording } from '../specs/wording/wording.ts';
import { downloadLink, downloads } from './downloads.ts';
import { Html, html, prose } from './html.ts';

/** The title and the caption are cropped off the drawing and set as text, which reflows on a phone. */
export function figureBlock(words: Wording, { folder, stem, figure, drawing, specText }: Drawn): Html {
  const { title, caption, description, margins } = figure;
  const height = drawing.height - margins.top - margins.bottom;
  const cropped = drawing.inline.replace(
    / height="[^"]*" viewBox="[^"]*"/,
    ` height="${height}" viewBox="0 ${margins.top} ${drawing.width} ${height}"`,
  );
  const links = [
    downloadLink([...folder, `${stem}.svg`], 'SVG', drawing.standalone),
    // The page's script makes this one from the SVG before it.
    downloadLink([...folder, `${stem}.png`], 'PNG'),
    downloadLink([...folder, `${stem}.vl.json`], 'Vega-Lite', specText),
  ];
  return html`<figure><h3>${prose(title)}</h3>
    <label class="enlarge"><input type="checkbox"> ${words.say('page.enlarge')}</label>
    <div class="scrolls drawing" dir="ltr" tabindex="0" role="group" aria-label="${words.say('page.figure-keys')}">${new Html(cropped)}</div>
    <figcaption><p>${caption}</p>
    <details><summary>${words.say('page.description')}</summary><p>${description}</p></details>
    ${downloads(words, links)}</figcaption></figure>`;
}
