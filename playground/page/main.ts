// The page's script.

import { addFonts } from '../fonts.ts';
import type { Contents } from '../messages.ts';
import { button, element } from './dom.ts';
import { fragmentOf, languageIn } from './link.ts';
import { Playground } from './playground.ts';
import { WORDS } from './words.ts';

const contents: Contents = JSON.parse(document.getElementById('contents')?.textContent as string);
const fragment = (): string => location.hash.slice(1);
const language = languageIn(fragment()) ?? contents.language;
const words = WORDS[language];

const playground = new Playground(contents, language);
playground.follow(fragment());
addFonts(document.fonts, contents.fonts);

addEventListener('hashchange', () => {
  if ((languageIn(fragment()) ?? language) === language) playground.follow(fragment());
  else location.reload();
});

const other = language === 'en' ? 'ar' : 'en';
async function changeLanguage(): Promise<void> {
  location.hash = await fragmentOf(playground.choice, other);
}

Object.assign(document.documentElement, { lang: language, dir: language === 'ar' ? 'rtl' : 'ltr' });
document.title = words.title;
document.body.append(
  element(
    'header',
    {},
    element(
      'div',
      { class: 'masthead' },
      element('h1', {}, words.title),
      button(words.otherLanguage, changeLanguage, { lang: other }),
    ),
    element('p', { class: 'note' }, `${words.lead} ${words.authorship}`),
  ),
  playground.root,
);
