// One client's story, as a table under the animation.

import { button, div, element, fill } from './dom.ts';
import type { Words } from './words.ts';

export class StoryPanel {
  readonly root = element('div', { class: 'story', tabindex: -1, hidden: true });
  private chosen: { title: string; mark: HTMLElement } | undefined;

  constructor(private readonly words: Words) {
    this.root.addEventListener('keydown', ({ key }) => key === 'Escape' && this.close());
  }

  /** Its story has been asked for. */
  choose(title: string, mark: HTMLElement): void {
    this.chosen?.mark.classList.remove('chosen');
    mark.classList.add('chosen');
    this.chosen = { title, mark };
  }

  clear(): void {
    this.root.hidden = true;
    this.chosen = undefined;
  }

  tell(rows: string[][]): void {
    const { words, chosen, root } = this;
    if (!chosen) return;
    const row = (tag: 'th' | 'td', cells: string[]): HTMLElement =>
      element(
        'tr',
        {},
        cells.map((cell) => element(tag, {}, cell)),
      );
    const table = element(
      'table',
      {},
      element('thead', {}, row('th', [words.at, words.what, words.why])),
      element(
        'tbody',
        {},
        rows.map((cells) => row('td', cells)),
      ),
    );
    fill(
      root,
      div(
        'heading',
        element('h4', {}, chosen.title),
        button(words.close, () => this.close()),
      ),
      element('div', { class: 'scrolls', tabindex: 0, role: 'group', 'aria-label': chosen.title }, table),
    );
    root.hidden = false;
    root.focus();
  }

  private close(): void {
    this.root.hidden = true;
    this.chosen?.mark.focus();
  }
}
