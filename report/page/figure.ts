import type { Drawn } from '../figure-files.ts';
import { PageVoice } from '../wording/page-voice.ts';
import type { Wording } from '../wording/wording.ts';
import { downloadLink, downloads } from './downloads.ts';
import { anchorOf, type FigureBlock } from './drawn.ts';
import { Html, html, prose } from './html.ts';

/** The title and the caption are cropped off the drawing and set as text, which reflows on a phone. */
export function figureBlock(
  words: Wording,
  { folder, stem, figure, drawing, specText }: Drawn,
  hasFiles = true,
): FigureBlock {
  const voice = new PageVoice(words);
  const { name, title, caption, description, margins } = figure;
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
  const block = html`<figure id="${anchorOf(folder[0] as string, name)}"><p class="title">${prose(title)}</p>
    <div class="scrolls drawing" dir="ltr" tabindex="0" role="group" aria-label="${voice.say('page.figure-keys')}">${new Html(cropped)}</div>
    <figcaption><p class="sideways">${voice.say('page.sideways')}</p><p class="caption">${prose(caption)}</p>
    <details class="description"><summary>${voice.say('page.description')}</summary><p>${prose(description)}</p></details>
    ${hasFiles && downloads(voice, links)}</figcaption></figure>`;
  return { name, block };
}
