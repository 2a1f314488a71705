// The scenario's text, with the line numbers that its errors cite.

import { div, element, setText } from './dom.ts';
import type { Words } from './words.ts';

const TYPING_PAUSE_MS = 350;

interface Listener {
  /** At every key. There is no `earlier` text if all of it was selected and replaced. */
  typed(text: string, earlier?: string): void;
  /** Once the user pauses or leaves. */
  edited(text: string): void;
}

export class Editor {
  readonly root: HTMLDetailsElement;
  text = '';
  private readonly numbers = element('div', { 'aria-hidden': 'true' });
  private readonly area = element('textarea', {
    lang: 'en',
    rows: 18,
    spellcheck: 'false',
    autocapitalize: 'off',
    wrap: 'off',
  });
  private typing: ReturnType<typeof setTimeout> | undefined;

  constructor(
    words: Words,
    private readonly listener: Listener,
  ) {
    const { area, numbers } = this;
    area.ariaLabel = words.edit;
    let earlier: string | undefined;
    area.addEventListener('beforeinput', () => {
      earlier = area.selectionEnd - area.selectionStart < area.value.length ? this.text : undefined;
    });
    area.addEventListener('input', () => {
      this.show(area.value);
      listener.typed(area.value, earlier);
      this.typing = setTimeout(() => this.flush(), TYPING_PAUSE_MS);
    });
    area.addEventListener('blur', () => this.flush());
    area.addEventListener('scroll', () => {
      numbers.style.translate = `0 ${-area.scrollTop}px`;
    });
    this.root = element(
      'details',
      { id: 'editor' },
      element('summary', {}, words.edit),
      element('div', { class: 'lines', dir: 'ltr' }, div('numbers', numbers), area),
      element('small', {}, words.editNote),
    );
  }

  show(text: string): void {
    clearTimeout(this.typing);
    this.typing = undefined;
    this.text = text;
    if (this.area.value !== text) this.area.value = text;
    const lines = this.area.value.split('\n');
    setText(this.numbers, lines.map((_, index) => index + 1).join('\n'));
  }

  /** Hands on at once what has been typed since the last pause. */
  flush(): void {
    if (this.typing === undefined) return;
    this.show(this.text);
    this.listener.edited(this.text);
  }
}
