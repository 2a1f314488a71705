// The report's look and behaviour, which all its pages share: both themes, the phone layout and the tooltips.

import { readFile } from 'node:fs/promises';
import { darkCss } from '../render/dark-css.ts';
import { fontFaceCss } from '../render/fonts.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { type Content, type Html, html } from './html.ts';
import { wholePage } from './shell.ts';

interface ThemedPage {
  title: string;
  header: Content;
  main: Html;
  footer?: Content;
  bodyAttributes?: Html;
}

export async function themedPage(voice: PageVoice, page: ThemedPage): Promise<string> {
  const { title, header, main, footer, bodyAttributes } = page;
  const asset = (name: string): Promise<string> => readFile(new URL(name, import.meta.url), 'utf8');
  const [style, script] = await Promise.all([asset('style.css'), asset('script.js')]);
  const dark = `@media screen and (prefers-color-scheme: dark){${darkCss(main.markup)}}`;
  const body = html`<header>${header}
    <label class="fit"><input type="checkbox"> ${voice.say('page.fit')}</label></header>
    ${main}${footer}<div id="tip" role="status" hidden></div>`;
  const { language } = voice.words;
  const allows = { 'img-src': "'self' file: blob:" };
  return wholePage(
    { language, title, style: style + dark + fontFaceCss(), script, allows, bodyAttributes },
    body,
  );
}
