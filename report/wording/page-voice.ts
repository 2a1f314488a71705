import { JUDGE_PHRASES } from '../../engine/judge/phrases.ts';
import { Voice } from '../../engine/judge/voice.ts';
import { wordWarning } from '../../engine/judge/warning.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import type { Warning } from '../../engine/results/manifest-warnings.ts';
import type { Metric } from '../../engine/results/metrics.ts';
import type { Point } from '../../engine/results/point.ts';
import { isolateLatin } from '../text/direction.ts';
import { FINDING_ARABIC } from './finding-ar.ts';
import { FINDING_ENGLISH, type FindingPhrase } from './finding-en.ts';
import { namedIn } from './labels.ts';
import { IN_ENGLISH, nameMetric } from './names.ts';
import { PAGE_ARABIC } from './page-ar.ts';
import { PAGE_ENGLISH, type PagePhrase } from './page-en.ts';
import { nameSweepPoint } from './settings.ts';
import { JUDGE_ARABIC } from './warning-ar.ts';
import type { Wording } from './wording.ts';

const ENGLISH = { ...JUDGE_PHRASES, ...FINDING_ENGLISH, ...PAGE_ENGLISH };
const ARABIC = Object.fromEntries(
  Object.entries({ ...JUDGE_ARABIC, ...FINDING_ARABIC, ...PAGE_ARABIC }).map(([phrase, text]) => [
    phrase,
    isolateLatin(text),
  ]),
) as typeof ENGLISH;
export const PAGE_CATALOGUES = { en: ENGLISH, ar: ARABIC };

/** The voice of a page: in the language of `words`, with the labels that the figures of `record` use. */
export class PageVoice extends Voice<FindingPhrase | PagePhrase> {
  constructor(
    readonly words: Wording,
    private readonly record?: ExperimentRecord,
  ) {
    super(PAGE_CATALOGUES[words.language], record?.scenario.sweep ?? {});
  }

  /** For a word of a folder's, to which a later release may add. */
  sayIfKnown(group: string, word: string): string {
    const phrase = `${group}.${word}`;
    return Object.hasOwn(PAGE_ENGLISH, phrase) ? this.say(phrase as PagePhrase) : this.verbatim(word);
  }

  /** One of version 0.1.0 has only its English, so another language gives its gist. */
  warning({ kind, values, text }: Warning): string {
    if (values) return wordWarning(this, kind, values);
    return this.words.language === 'en' ? text : this.sayIfKnown('old-warning', kind);
  }

  override verbatim(text: string): string {
    return this.words.verbatim(text);
  }

  override virtualOnly(reason: string): string {
    return this.words.local(this.record?.scenario.virtualOnly ?? reason);
  }

  override arm(name: string): string {
    return this.words.quotedArm(this.record ? namedIn(this.record, 'arms', name) : { name });
  }

  override workClass(name: string): string {
    return this.words.quotedArm(this.record ? namedIn(this.record, 'workload.classes', name) : { name });
  }

  /** An arm or a class as it heads a row. */
  label(block: 'arms' | 'workload.classes', name: string): string {
    return this.words.arm(this.record ? namedIn(this.record, block, name) : { name });
  }

  override metric(metric: Metric): string {
    return nameMetric(this.words, metric);
  }

  override point(point: Point): string {
    return nameSweepPoint(this.words, point, this.sweep);
  }
}

/** The same sentences for the terminal, Markdown and JSON, where arms and classes have the names that flags take. */
export class PlainVoice extends PageVoice {
  constructor(record?: ExperimentRecord) {
    super(IN_ENGLISH, record);
  }

  override label(_: string, name: string): string {
    return name;
  }

  override arm(name: string): string {
    return `"${name}"`;
  }

  override workClass(name: string): string {
    return `"${name}"`;
  }
}
