// What all the runs say: the finding, the figures, the intervals and the claims.

import type { Results } from '../messages.ts';
import { div, element } from './dom.ts';
import type { FigurePanel } from './figures.ts';
import { filled, type Words } from './words.ts';

export class ResultsView {
  readonly root: HTMLElement;
  private readonly status = element('p', { id: 'status', class: 'note', role: 'status' });
  private readonly parts = { answer: element('div'), tables: element('div'), claims: element('div') };

  constructor(
    private readonly words: Words,
    private readonly figures: FigurePanel,
  ) {
    const { answer, tables, claims } = this.parts;
    const heading = div('heading', element('h3', {}, words.allRuns), this.status);
    this.root = element('section', { id: 'results' }, heading, answer, figures.root, tables, claims);
    // A claim links to its figure, but here the address holds the state.
    claims.addEventListener('click', (event) => {
      const name = (event.target as Element).closest('a')?.hash.split('/').at(-1);
      if (name === undefined) return;
      event.preventDefault();
      figures.root.querySelector<HTMLElement>(`[data-name="${CSS.escape(name)}"] .drawing`)?.focus();
    });
  }

  /** What is shown belongs to an earlier choice. */
  outdate(experiment: string): void {
    this.status.textContent = this.words.working;
    this.root.ariaBusy = 'true';
    for (const part of Object.values(this.parts)) part.classList.add('stale');
    this.figures.draw(experiment, []);
  }

  show(experiment: string, results: Results): void {
    const { runsDone: done, runs, figures } = results;
    this.status.textContent = filled(done < runs ? this.words.progress : this.words.finished, { done, runs });
    this.root.ariaBusy = String(done < runs);
    for (const [name, part] of Object.entries(this.parts)) {
      part.innerHTML = results[name as keyof typeof this.parts];
      part.classList.remove('stale');
    }
    this.figures.draw(experiment, figures);
    if (done === runs) this.figures.keep(figures.length);
  }
}
