// Holds the user's choice, sends it to the simulation, and hands each answer to the part that shows it.

import type { Language } from '../../wording/wording.ts';
import type {
  Contents,
  Numbered,
  Offer,
  PageState,
  Question,
  SimulationMessage,
  Watched,
} from '../messages.ts';
import { Controls } from './controls.ts';
import { button, type DomChild, div, download, element, fill } from './dom.ts';
import type { Drafts } from './drafts.ts';
import { Editor } from './editor.ts';
import { FigurePanel } from './figures.ts';
import { BadLink, choiceIn, fragmentOf, LONGEST_LINK } from './link.ts';
import { Player } from './player.ts';
import { ResultsView } from './results.ts';
import { TakeAway } from './take-away.ts';
import { filled, WORDS, type Words } from './words.ts';
import { startWorker } from './worker.ts';

export class Playground {
  readonly root: HTMLElement;
  private choice: PageState;
  /** The last choice that could be planned, whose controls stay while the text has a mistake. */
  private sound: PageState | undefined;
  private stops: string[] = [];
  private readonly words: Words;
  private readonly simulation: Worker;
  private readonly controls: Controls;
  private readonly player: Player;
  private readonly results: ResultsView;
  private readonly takeAway: TakeAway;
  private readonly picker = element('select', { id: 'experiment' });
  private readonly question = element('h2');
  private readonly marksNote = element('small');
  private readonly reset = button('', () => this.open({ name: this.choice.name, settings: [] }));
  private readonly editor: Editor;
  private readonly setAside = element('div', { id: 'drafts', role: 'status' });
  private readonly notice = element('div', { id: 'notice', role: 'alert' });
  private readonly problem = element('div', { id: 'problem', role: 'alert' });
  private readonly workers: Worker[] = [];
  private turn = 0;
  /** Until a link's scenario has been planned, an error in it is the link's. */
  private isFromLink = false;

  constructor(
    private readonly contents: Contents,
    readonly language: Language,
    private readonly drafts: Drafts,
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
    this.player = new Player(
      words,
      (question) => this.ask(question),
      (watched) => this.watch(watched),
    );
    this.results = new ResultsView(words, new FigurePanel(words, fonts, () => start(workers.drawing)));
    this.takeAway = new TakeAway(words, () => this.ask({ kind: 'csv' }));

    fill(
      this.picker,
      offers.map(({ name }) => element('option', { value: name }, name)),
    );
    this.picker.addEventListener('change', () => this.open({ name: this.picker.value, settings: [] }));
    this.editor = new Editor(words, {
      typed: (text, earlier) => {
        drafts.keep(this.withText(text), earlier);
        this.showDrafts();
      },
      edited: (text) => this.choose(this.withText(text)),
    });
    this.root = this.layOut();
  }

  async follow(fragment: string): Promise<void> {
    try {
      const { first, offers } = this.contents;
      this.open(await choiceIn(fragment, [first, ...offers.map(({ name }) => name)]));
      this.isFromLink = this.choice.yaml !== undefined || this.choice.settings.length > 0;
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      this.open(this.defaults());
      this.complain(this.notice, this.words[error.phrase]);
    }
  }

  /** Goes on where the page in the other language was. */
  takeOver(other: Playground): void {
    this.editor.root.open = other.editor.root.open;
    this.open(other.choice);
    this.sound = other.sound;
  }

  close(): void {
    this.editor.flush();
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
      element('small', { class: 'phone-hint' }, words.moreControls),
    );
    const shown = div('shown', this.editor, this.problem, this.player, this.results, this.takeAway);
    return element(
      'main',
      {},
      this.notice,
      this.setAside,
      div('question', picker, this.question),
      panel,
      shown,
    );
  }

  private get offer(): Offer {
    return this.contents.offers.find(({ name }) => name === this.choice.name) as Offer;
  }

  private defaults(): PageState {
    return { name: this.contents.first, settings: [] };
  }

  /** An edit puts the controls back, and keeps the watched run. */
  private withText(text: string): PageState {
    return { ...this.choice, settings: [], yaml: text === this.offer.yaml ? undefined : text };
  }

  private showDrafts(): void {
    const { words } = this;
    const names = this.contents.offers.map(({ name }) => name);
    const buttons = this.drafts
      .besides(this.editor.text)
      .filter(({ name }) => names.includes(name))
      .map((draft) => {
        const label = filled(words.restore, {
          name: draft.name,
          lines: draft.yaml.trim().split('\n').length,
        });
        return button(label, () => {
          this.editor.root.open = true;
          this.open(draft);
        });
      });
    fill(this.setAside, buttons.length > 0 && div('buttons', words.setAside, buttons));
  }

  /** For a choice that no control made, whose values may lie between the controls' stops. */
  private open(choice: PageState): void {
    this.stops = choice.settings;
    this.choose(choice);
  }

  private watch(watched: Watched): void {
    this.choice = { ...this.choice, ...watched };
    this.ask({ kind: 'watch', watched: this.choice });
    this.controls.show(this.choice);
    this.writeLink();
  }

  private choose(choice: PageState): void {
    const { words } = this;
    if (choice.name !== this.choice.name) {
      this.controls.clear();
      this.sound = undefined;
    }
    this.choice = choice;
    const { offer } = this;
    this.turn++;
    this.isFromLink = false;
    this.ask({ kind: 'choose', offer, choice, stops: this.stops });

    this.picker.value = offer.name;
    if (this.controls.isEmpty) this.question.textContent = offer.question[this.language];
    this.editor.show(choice.yaml ?? offer.yaml);
    this.showDrafts();
    this.marksNote.textContent =
      offer.isBuiltIn && choice.yaml === undefined ? words.statedBuiltIn : words.statedYours;
    this.reset.textContent = offer.isBuiltIn ? words.resetBuiltIn : words.resetYours;
    this.controls.show(choice);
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
    if (answer.kind === 'controls') {
      this.controls.offer(answer.controls);
      this.question.textContent = answer.question ?? this.words.yourScenario;
    } else if (answer.kind === 'planned') {
      this.sound = this.choice;
      this.accept(answer.command);
    } else if (answer.kind === 'replay') {
      fill(this.problem);
      this.root.classList.remove('halted');
      this.player.load(answer);
    } else if (answer.kind === 'results') {
      this.results.show(name, answer.results);
      this.takeAway.csv.disabled = answer.results.runsDone < answer.results.runs;
    } else if (answer.kind === 'story') this.player.story.tell(answer.rows);
    else if (answer.kind === 'csv') download(`${name}-runs.csv`, 'text/csv', answer.text);
    else this.halt(answer);
  }

  private accept(command: string): void {
    const { choice } = this;
    this.isFromLink = false;
    this.takeAway.show(this.offer, choice, command);
    this.takeAway.root.hidden = false;
    this.drafts.keep(choice);
    this.writeLink();
  }

  /** Only a sound scenario goes into the address, so that a link never holds a half-typed one. */
  private async writeLink(): Promise<void> {
    const { choice } = this;
    const fragment = await fragmentOf(choice, this.language);
    if (choice !== this.choice) return;
    const isLinkable = fragment.length <= LONGEST_LINK;
    this.takeAway.setLinkable(isLinkable);
    if (isLinkable) history.replaceState(null, '', `#${fragment}`);
  }

  private halt({ message, obstacle }: SimulationMessage & { kind: 'problem' }): void {
    if (this.isFromLink && !obstacle) {
      this.open({ name: this.choice.name, settings: [] });
      this.complain(this.notice, this.words.badLink, message);
      return;
    }
    if (this.controls.isEmpty) {
      const choice = this.sound ?? { name: this.choice.name, settings: [] };
      this.ask({ kind: 'controls', offer: this.offer, choice, stops: [] });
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

  private complain(place: HTMLElement, lead: DomChild, detail?: string): void {
    fill(place, div('warning', lead, detail && element('p', {}, detail)));
  }
}
