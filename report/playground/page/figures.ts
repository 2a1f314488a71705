// The figures, as the drawing worker finishes each.

import type { FigureSpec } from '../../figures/figures.ts';
import { darkCss } from '../../render/dark-css.ts';
import { fontFace } from '../../text/font.ts';
import type { DrawingMessage, DrawOrder, Fonts } from '../messages.ts';
import { button, download, element, fill } from './dom.ts';
import type { Words } from './words.ts';

export class FigurePanel {
  readonly root = element('div', { id: 'figures' });
  private worker: Worker | undefined;
  private order: DrawOrder = { turn: 0, figures: [] };
  private experiment = '';

  constructor(
    private readonly words: Words,
    private readonly fonts: Fonts,
    private readonly start: () => Worker,
  ) {}

  /** The earlier figures stay, dimmed, until these take their places. With none, it only cancels the drawing. */
  draw(experiment: string, figures: FigureSpec[]): void {
    if (experiment !== this.experiment) fill(this.root);
    this.experiment = experiment;
    for (const each of this.root.children) each.classList.add('stale');
    this.order = { turn: this.order.turn + 1, figures };
    // Started late, so that reading Vega does not hold up the first run.
    if (figures.length > 0)
      this.worker ??= Object.assign(this.start(), { onmessage: ({ data }: MessageEvent) => this.show(data) });
    this.worker?.postMessage(this.order);
  }

  /** Once it is known how many there will be. */
  keep(count: number): void {
    for (const extra of [...this.root.children].slice(count)) extra.remove();
  }

  private show(drawn: DrawingMessage): void {
    if (drawn.turn !== this.order.turn) return;
    if ('error' in drawn) {
      fill(this.root, element('p', { class: 'warning' }, drawn.error));
      return;
    }
    const block = this.blockOf(this.order.figures[drawn.index] as FigureSpec, drawn.svg);
    const earlier = this.root.children[drawn.index];
    if (earlier) earlier.replaceWith(block);
    else this.root.append(block);
  }

  /** As on the report, the title and the caption are cropped off and set as text, which reflows on a phone. */
  private blockOf({ name, title, caption, description, margins }: FigureSpec, markup: string): HTMLElement {
    const { words } = this;
    const drawing = element('div', {
      class: 'scrolls drawing',
      dir: 'ltr',
      tabindex: 0,
      role: 'img',
      'aria-label': title,
    });
    drawing.innerHTML = markup;
    const svg = drawing.firstElementChild as SVGSVGElement;
    const { width, height } = svg.viewBox.baseVal;
    const kept = height - margins.top - margins.bottom;
    svg.setAttribute('viewBox', `0 ${margins.top} ${width} ${kept}`);
    svg.setAttribute('height', String(kept));
    const save = (): void =>
      download(`${this.experiment}-${name}.svg`, 'image/svg+xml', this.withFonts(markup));
    return element(
      'figure',
      { 'data-name': name },
      element('style', {}, `@media screen and (prefers-color-scheme: dark){${darkCss(markup)}}`),
      element('p', { class: 'title' }, title),
      drawing,
      element(
        'figcaption',
        {},
        element('p', { class: 'sideways' }, words.sideways),
        element('p', {}, caption),
        element('details', {}, element('summary', {}, words.description), element('p', {}, description)),
        button(words.figure, save),
      ),
    );
  }

  private withFonts(markup: string): string {
    const faces = Object.entries(this.fonts).map(([weight, base64]) => fontFace(weight, base64));
    return markup.replace('>', `><style>${faces.join('')}</style>`);
  }
}
