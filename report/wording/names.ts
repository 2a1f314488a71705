// Metrics, a scenario's keys and their values, in words and with units. What has no words keeps its key.

import { METRICS, type Metric } from '../../engine/results/metrics.ts';
import type { SweptValue } from '../../engine/results/point.ts';
import type { Phrase } from './en.ts';
import { isPhrase, Wording } from './wording.ts';

/** For the terminal, Markdown and JSON, where a character is the unit of width. */
export const IN_ENGLISH = new Wording('en', (text) => text.length);

const OWNER = /(?:^providers|\.classes|\.route\.policies)\.([^.]+)\./;

/** As it reads inside a sentence: `p99 time to first text`. */
export function nameMetric(words: Wording, metric: Metric): string {
  if (metric === 'cost') return words.say('head.cost');
  return words.metric(metric).replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

/** As it heads a row or a column: `first text, p99`. */
export function metricHead(words: Wording, metric: Metric): string {
  const phrase = `head.${metric}`;
  return isPhrase(phrase) ? words.say(phrase) : nameMetric(words, metric);
}

/** `5.6 s`, `0.2%` or `1,200`. */
export function metricValue(words: Wording, metric: Metric, value: number): string {
  return words.value(value, METRICS[metric].unit);
}

/** `token limit`, or `token limit of “azure”` for the key of a named provider or class. */
export function nameKey(words: Wording, path: string): string {
  const phrase = phraseFor('key', path);
  if (!phrase) return words.verbatim(path);
  const owner = OWNER.exec(path)?.[1];
  if (!owner) return words.say(phrase);
  // A built-in's class has an English name, so its whole path has words of its own.
  const whole = `path.${path}`;
  return isPhrase(whole)
    ? words.say(whole).toLowerCase()
    : words.say('key.of', { key: words.say(phrase), owner: words.quoted(owner) });
}

export function hasKeyName(path: string): boolean {
  return phraseFor('key', path) !== undefined;
}

/** `36,000 tokens a minute` or `2 s`, for a value as a scenario spells it. */
export function keyValue(words: Wording, path: string, value: SweptValue): string {
  const phrase = phraseFor('amount', path);
  const text = String(value);
  if (!phrase || !/^[\d.]+$/.test(text)) return words.verbatim(readable(text));
  return words.say(phrase, { value: text === '1' ? 1 : words.verbatim(readable(text)) });
}

/** Every digit is kept, since two values may differ in the last one. */
export function readable(value: string): string {
  return value
    .replace(/^\d{4,15}(?!\d)/, (digits) => Number(digits).toLocaleString('en'))
    .replace(/^([\d,.]+)([a-z]+)$/, (_, amount, unit) => `${amount} ${unit === 'm' ? 'min' : unit}`);
}

/** The phrase for the longest end of the path that has one. Places in lists are left out. */
function phraseFor(group: 'key' | 'amount', path: string): Phrase | undefined {
  const parts = path.split('.').filter((part) => !/^\d+$/.test(part));
  return parts.map((_, start) => `${group}.${parts.slice(start).join('.')}`).find(isPhrase);
}
