// A question or a label was written for the scenario's own values. These keep both true once a value has changed.

import { type LocalText, textIn } from '../../../engine/results/local-text.ts';
import { fill } from '../../../engine/results/phrase.ts';
import { type SweptValue, sweptValue, tableValue } from '../../../engine/results/point.ts';
import type { Control } from '../../../engine/scenario/controls.ts';
import { type Setting, valueAt } from '../../../engine/scenario/paths.ts';
import type { Plan } from '../../../engine/scenario/plan.ts';
import { withoutDirection } from '../../text/direction.ts';
import { nameSetting } from '../../wording/settings.ts';
import type { Wording } from '../../wording/wording.ts';
import { WORDS } from '../page/words.ts';
import { statedAt, wordFor } from './controls.ts';

const LONGEST_LABEL = 300;

export class Rewording {
  /** `published` is the built-in experiment of which `stated` is an edited copy, if it is one. */
  constructor(
    private readonly words: Wording,
    private readonly stated: Plan,
    private readonly settings: Setting[],
    private readonly published?: Plan,
  ) {}

  /** Settings of words alone, which change no number. The user's own go after them, and so win. */
  asSettings(): Setting[] {
    const { arms, workload } = this.stated.scenario;
    const texts = [
      ['question', this.question()],
      ...Object.keys(arms).map((name) => [`arms.${name}.label`, this.label('arms', name)]),
      ...Object.keys(workload.classes ?? {}).map((name) => [
        `workload.classes.${name}.label`,
        this.label('workload.classes', name),
      ]),
    ];
    return texts.flatMap(([path, text]) => {
      if (!path || !text) return [];
      const value = { [this.words.language]: withoutDirection(text).slice(0, LONGEST_LABEL) };
      return { path, value, text: `${path}=${JSON.stringify(value)}` };
    });
  }

  private question(): string | undefined {
    const author = this.authorOf('question');
    const questions = this.changedFrom(author).map((path) => this.controlFor(author, path)?.question);
    return this.filled(questions.findLast(Boolean));
  }

  /** A change that no control has words for is added to the label. */
  private label(block: string, name: string): string | undefined {
    const { words } = this;
    const prefix = `${block}.${name}.`;
    const isHere = (path: string): boolean =>
      `${path}.`.startsWith(prefix) && !path.startsWith(`${prefix}label`);
    const author = this.authorOf(`${prefix}label`);
    const changed = this.changedFrom(author).filter(isHere);
    if (changed.length === 0 && !this.settings.some(({ path }) => isHere(path))) return undefined;
    let label = textIn(words.language, textAt(this.stated, `${prefix}label`) ?? name);
    const unworded: string[] = [];
    for (const path of changed) {
      const labels = this.controlFor(author, path)?.labels;
      if (!labels)
        unworded.push(nameSetting(words, path.slice(prefix.length) || name, this.present(path).join(', ')));
      else if (Object.hasOwn(labels, name)) label = this.filled(labels[name]) ?? label;
    }
    if (unworded.length === 0) return label;
    return fill(WORDS[words.language].changedArm, { label, changes: words.list(unworded) });
  }

  /** The plan whose values a text was written for. An edit that leaves a text alone does not adopt it. */
  private authorOf(path: string): Plan {
    const { stated, published } = this;
    const english = (plan: Plan): string => textIn('en', textAt(plan, path) ?? '');
    return published && english(published) === english(stated) ? published : stated;
  }

  private changedFrom(author: Plan): string[] {
    const moved = (author.scenario.controls ?? []).flatMap(({ set }) => set);
    return [...new Set([...moved, ...this.settings.map(({ path }) => path)])].filter((path) => {
      const now = this.present(path).map(tableValue);
      return now.length > 0 && now.join() !== statedAt(author, path).map(tableValue).join();
    });
  }

  /** A control's words cover any amount, but only those other values that it lists. */
  private controlFor({ scenario }: Plan, path: string): Control | undefined {
    return scenario.controls?.find(
      ({ set, values }) =>
        [set].flat().includes(path) &&
        this.present(path).every((value) => typeof tableValue(value) === 'number' || values.includes(value)),
    );
  }

  private present(path: string): SweptValue[] {
    const setting = this.settings.findLast((each) => each.path === path);
    if (!setting) return statedAt(this.stated, path);
    return [setting.value].flat().map((value) => sweptValue.safeParse(value).data ?? JSON.stringify(value));
  }

  /** Gives nothing if the text names a path that the scenario no longer has. */
  private filled(text: LocalText | undefined): string | undefined {
    if (!text) return undefined;
    let isWhole = true;
    const filled = textIn(this.words.language, text).replace(/\{([^}]+)\}/g, (_, path) => {
      isWhole &&= this.present(path).length > 0;
      return this.present(path).map(wordFor).join(' · ');
    });
    return isWhole ? filled : undefined;
  }
}

function textAt({ scenario }: Plan, path: string): LocalText | undefined {
  return valueAt(scenario, path) as LocalText | undefined;
}
