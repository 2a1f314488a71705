// Holds the user's choice, sends it to the simulation, and hands each answer to the part that shows it.

import type { Language } from '../../wording/wording.ts';
import type { Contents, Numbered, Offer, PageState, Question, SimulationMessage } from '../messages.ts';
import { Controls } from './controls.ts';
import { button, type DomChild, div, download, element, fill } from './dom.ts';
import { FigurePanel } from './figures.ts';
import { BadLink, choiceIn, fragmentOf, LONGEST_LINK } from './link.ts';
import { Player } from './player.ts';
import { ResultsView } from './results.ts';
import { TakeAway } from './take-away.ts';
import { WORDS, type Words } from './words.ts';
import { startWorker } from './worker.ts';

const TYPING_PAUSE_MS = 350;

export class Playground {
  readonly root: HTMLElement;
  choice: PageState;
  private readonly words: Words;
  private readonly simulation: Worker;
  private readonly controls: Controls;
  private readonly player: Player;
  private readonly results: ResultsView;
  private readonly takeAway: TakeAway;
  private readonly picker = element('select', { id: 'experiment' });
  private readonly question = element('h2');
  private readonly marksNote = element('small');
  private readonly reset = button('', () => this.choose({ name: this.choice.name, settings: [] }));
  private readonly editor = element('textarea', {
    dir: 'ltr',
    lang: 'en',
    rows: 18,
    spellcheck: 'false',
    autocapitalize: 'off',
    wrap: 'off',
  });
  private readonly notice = element('div', { id: 'notice', role: 'alert' });
  private readonly problem = element('div', { id: 'problem', role: 'alert' });
  private readonly workers: Worker[] = [];
  private turn = 0;
  private typing: ReturnType<typeof setTimeout> | undefined;
  /** Until a link's scenario has been planned, an error in it is the link's. */
  private isFromLink = false;

  constructor(
    private readonly contents: Contents,
    readonly language: Language,
  ) {
    const { offers, fonts, workers } = contents;
    const words = WORDS[language];
    this.words = words;
    this.choice = this.defaults();
    const start = (source: string): Worker => {
      const worker = startWorker(source, { fonts, language });
      worker.onerror = ({ message }) => this.complain(this.notice, words.broken, message);
      this.workers.push(worker);
      return worker;
    };
    this.simulation = start(workers.simulation);
    this.simulation.onmessage = ({ data }: MessageEvent<Numbered<SimulationMessage>>) => {
      if (data.turn === this.turn) this.hear(data);
    };
    this.controls = new Controls(words, (settings) => this.choose({ ...this.choice, settings }));
    this.player = new Player(words, (question) => this.ask(question));
    this.results = new ResultsView(words, new FigurePanel(words, fonts, () => start(workers.drawing)));
    this.takeAway = new TakeAway(words, () => this.ask({ kind: 'csv' }));

    fill(
      this.picker,
      offers.map(({ name }) => element('option', { value: name }, name)),
    );
    this.picker.addEventListener('change', () => this.choose({ name: this.picker.value, settings: [] }));
    this.editor.ariaLabel = words.edit;
    this.editor.addEventListener('input', () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.edited(this.editor.value), TYPING_PAUSE_MS);
    });
    this.root = this.layOut();
  }

  async follow(fragment: string): Promise<void> {
    try {
      const { first, offers } = this.contents;
      this.choose(await choiceIn(fragment, [first, ...offers.map(({ name }) => name)]));
      this.isFromLink = this.choice.yaml !== undefined || this.choice.settings.length > 0;
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      this.choose(this.defaults());
      this.complain(this.notice, this.words[error.phrase]);
    }
  }

  close(): void {
    clearTimeout(this.typing);
    this.player.pause();
    for (const worker of this.workers) worker.terminate();
  }

  private layOut(): HTMLElement {
    const { words } = this;
    const picker = element(
      'label',
      { class: 'picker', hidden: this.contents.offers.length < 2 },
      words.experiment,
      this.picker,
    );
    const panel = element(
      'aside',
      { 'aria-label': words.controls },
      this.controls,
      this.marksNote,
      this.reset,
    );
    const editor = element(
      'details',
      { id: 'editor' },
      element('summary', {}, words.edit),
      this.editor,
      element('small', {}, words.editNote),
    );
    const shown = div('shown', editor, this.problem, this.player, this.results, this.takeAway);
    return element('main', {}, this.notice, div('question', picker, this.question), panel, shown);
  }

  private get offer(): Offer {
    return this.contents.offers.find(({ name }) => name === this.choice.name) as Offer;
  }

  private defaults(): PageState {
    return { name: this.contents.first, settings: [] };
  }

  private edited(yaml: string): void {
    this.choose({ name: this.choice.name, settings: [], yaml: yaml === this.offer.yaml ? undefined : yaml });
  }

  choose(choice: PageState): void {
    const { words } = this;
    if (choice.name !== this.choice.name) this.controls.clear();
    this.choice = choice;
    const { offer } = this;
    this.turn++;
    this.isFromLink = false;
    clearTimeout(this.typing);
    this.ask({ kind: 'choose', offer, choice });

    this.picker.value = offer.name;
    this.question.textContent = offer.question[this.language];
    const text = choice.yaml ?? offer.yaml;
    if (this.editor.value !== text) this.editor.value = text;
    this.marksNote.textContent =
      offer.isBuiltIn && choice.yaml === undefined ? words.statedBuiltIn : words.statedYours;
    this.reset.textContent = offer.isBuiltIn ? words.resetBuiltIn : words.resetYours;
    this.controls.show(choice.settings);
    this.player.setStale(true);
    this.results.outdate(offer.name);
    this.takeAway.csv.disabled = true;
    fill(this.notice);
  }

  private ask(question: Question): void {
    this.simulation.postMessage({ ...question, turn: this.turn });
  }

  private hear(answer: SimulationMessage): void {
    const { name } = this.choice;
    if (answer.kind === 'planned') {
      this.controls.offer(answer.controls);
      this.accept(answer.command);
    } else if (answer.kind === 'replay') {
      fill(this.problem);
      this.root.classList.remove('halted');
      this.player.load(answer);
    } else if (answer.kind === 'results') {
      this.results.show(name, answer.results);
      this.takeAway.csv.disabled = answer.results.runsDone < answer.results.runs;
    } else if (answer.kind === 'story') this.player.tell(answer.rows);
    else if (answer.kind === 'csv') download(`${name}-runs.csv`, 'text/csv', answer.text);
    else this.halt(answer);
  }

  /** Only a sound scenario goes into the address, so that reloading never meets a half-typed one. */
  private async accept(command: string): Promise<void> {
    const { choice } = this;
    this.isFromLink = false;
    this.takeAway.show(this.offer, choice, command);
    this.takeAway.root.hidden = false;
    const fragment = await fragmentOf(choice, this.language);
    if (choice !== this.choice) return;
    const isLinkable = fragment.length <= LONGEST_LINK;
    this.takeAway.setLinkable(isLinkable);
    if (isLinkable) history.replaceState(null, '', `#${fragment}`);
  }

  private halt({ message, obstacle }: SimulationMessage & { kind: 'problem' }): void {
    if (this.isFromLink && !obstacle) {
      this.choose({ name: this.choice.name, settings: [] });
      this.complain(this.notice, this.words.badLink, message);
      return;
    }
    this.player.pause();
    this.root.classList.add('halted');
    this.takeAway.root.hidden = true;
    if (!obstacle) {
      this.complain(this.problem, undefined, message);
      return;
    }
    this.accept(obstacle.command);
    const command = element('pre', { class: 'command', dir: 'ltr', lang: 'en' }, obstacle.command);
    this.complain(this.problem, [this.words[obstacle.kind], command], message);
  }

  /** `detail` is the command's own wording, which is English. */
  private complain(place: HTMLElement, lead: DomChild, detail?: string): void {
    fill(place, div('warning', lead, detail && element('p', { dir: 'ltr', lang: 'en' }, detail)));
  }
}
