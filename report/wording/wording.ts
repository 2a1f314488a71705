import type { Size } from '../../engine/results/figure.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { type LocalText, textIn } from '../../engine/results/local-text.ts';
import type { Metric, Unit } from '../../engine/results/metrics.ts';
import { fill, type PhraseValues } from '../../engine/results/phrase.ts';
import {
  isolate,
  isolateLatin,
  rightToLeft,
  STARTS_RIGHT_TO_LEFT,
  withoutDirection,
} from '../text/direction.ts';
import type { TextMeasurer, TextStyle } from '../text/font.ts';
import { FRAMES, type Frame } from '../text/frame.ts';
import { wrap } from '../text/wrap.ts';
import { ARABIC } from './ar.ts';
import { ENGLISH, type Phrase } from './en.ts';

const CATALOGUES = { en: ENGLISH, ar: ARABIC };
export type Language = keyof typeof CATALOGUES;

const RIGHT_TO_LEFT_LETTER = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

export interface Named {
  name: string;
  label?: LocalText;
}

export function isPhrase(text: string): text is Phrase {
  return Object.hasOwn(ENGLISH, text);
}

/** For a sentence that starts with our own words. A user's name is quoted, so it keeps its spelling. */
export function capitalised(text: string): string {
  return text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** Says things in one language and fits them to a width, keeping each name and number in its own direction. */
export class Wording {
  readonly isRtl: boolean;
  readonly frame: Frame;

  constructor(
    readonly language: Language,
    readonly measure: TextMeasurer,
    readonly size: Size = 'page',
  ) {
    this.frame = FRAMES[size];
    this.isRtl = language === 'ar';
  }

  say(phrase: Phrase, values: PhraseValues = {}): string {
    const template = CATALOGUES[this.language][phrase];
    return fill(this.isRtl ? isolateLatin(template) : template, values, (number) => this.verbatim(number));
  }

  /** For a word of the tables, such as a cause, that a later release may add to. */
  sayIfKnown(group: string, word: string): string {
    const phrase = `${group}.${word}`;
    return isPhrase(phrase) ? this.say(phrase) : this.verbatim(word);
  }

  /** Text that is not ours to translate: a user's name for something, a path, a number. */
  verbatim(text: string): string {
    return this.isRtl || RIGHT_TO_LEFT_LETTER.test(text) ? isolate(text) : withoutDirection(text);
  }

  /** A scenario's text that may come in each language. */
  local(text: LocalText): string {
    const own = withoutDirection(textIn(this.language, text));
    // A plain string may be English that only quotes an Arabic word.
    const arabic = typeof text === 'string' ? STARTS_RIGHT_TO_LEFT : RIGHT_TO_LEFT_LETTER;
    return this.isRtl && arabic.test(own) ? isolateLatin(own) : this.verbatim(own);
  }

  /** An arm, or a class of work. */
  arm({ name, label }: Named): string {
    return label ? this.local(label) : this.verbatim(name);
  }

  quotedArm(arm: Named): string {
    return this.say('quoted', { name: this.arm(arm) });
  }

  quoted(name: string): string {
    return this.say('quoted', { name: this.verbatim(name) });
  }

  value(value: number, unit: Unit | 'ratio' = 'count'): string {
    return this.verbatim(formatValue(value, unit));
  }

  /** With the digits that tell one run from the next. */
  exact(value: number, unit: Unit): string {
    const digits = (unit === 'share' ? value * 100 : value).toLocaleString('en', {
      maximumSignificantDigits: 7,
    });
    return this.verbatim(digits + (unit === 'ms' ? ' ms' : unit === 'share' ? '%' : ''));
  }

  time(ms: number): string {
    return this.value(ms, 'ms');
  }

  /** One value, where both ends read the same. */
  range(low: number, high: number, unit: Unit | 'ratio' = 'count'): string {
    return this.verbatim([...new Set([low, high].map((end) => formatValue(end, unit)))].join(' – '));
  }

  share(share: number): string {
    return this.verbatim(formatShare(share));
  }

  metric(metric: Metric): string {
    return this.say(`metric.${metric}`);
  }

  /** `Label: value`, as in a tooltip. */
  labelled(label: Phrase, value: string | number): string {
    return this.say('labelled', { label: this.say(label), value });
  }

  list(items: string[]): string {
    return items.join(this.say('comma'));
  }

  clauses(items: string[]): string {
    return items.join(this.say('semicolon'));
  }

  /** Clauses between which a figure's title may break. */
  titleClauses(items: string[]): string {
    return items.join(`${this.say('semicolon').trimEnd()}\n`);
  }

  /** Ready for a figure, however long. */
  line(text: string): string {
    return this.lines(text, Number.POSITIVE_INFINITY, { fontSize: 1 }).join(' ');
  }

  /** Ready for a figure. A line break in `text` is kept. */
  lines(text: string, maxWidth: number, style: TextStyle): string[] {
    const widthOf = (line: string): number => this.measure(line, style);
    return text.split('\n').flatMap((line) => wrap(this.isRtl ? rightToLeft(line) : line, maxWidth, widthOf));
  }
}
