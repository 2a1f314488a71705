// The page's script.

import type { Language } from '../../wording/wording.ts';
import { addFonts } from '../fonts.ts';
import type { Contents } from '../messages.ts';
import { button, div, element, fill } from './dom.ts';
import { Drafts } from './drafts.ts';
import { languageIn } from './link.ts';
import { Playground } from './playground.ts';
import { WORDS } from './words.ts';

const contents: Contents = JSON.parse(document.getElementById('contents')?.textContent as string);
const drafts = new Drafts(`tidegauge ${location.pathname}`, () => sessionStorage);
let playground: Playground | undefined;

function openIn(language: Language): Playground {
  const words = WORDS[language];
  const other = language === 'en' ? 'ar' : 'en';
  const opened = new Playground(contents, language, drafts);
  playground?.close();
  playground = opened;
  function changeLanguage(): void {
    openIn(other).takeOver(opened);
    document.getElementById('language')?.focus();
  }
  Object.assign(document.documentElement, { lang: language, dir: language === 'ar' ? 'rtl' : 'ltr' });
  document.title = words.title;
  const toggle = button(words.otherLanguage, changeLanguage, { id: 'language', lang: other });
  const masthead = div('masthead', element('h1', {}, words.title), toggle);
  const lead = element(
    'p',
    { class: 'note' },
    element('span', { class: 'invitation' }, `${words.lead} `),
    words.authorship,
  );
  fill(document.body, element('header', {}, masthead, lead), opened.root);
  return opened;
}

function followLink(): void {
  const fragment = location.hash.slice(1);
  const language = languageIn(fragment) ?? playground?.language ?? contents.language;
  (playground?.language === language ? playground : openIn(language)).follow(fragment);
}

followLink();
addEventListener('hashchange', followLink);
addFonts(document.fonts, contents.fonts);
