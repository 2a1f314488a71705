// Troubles and their levels, in words.

import type { TroubleLevels, TroubleName } from '../../engine/scenario/survive.ts';
import { showLevel } from '../search/names.ts';
import { calmLevel, TROUBLES } from '../search/troubles.ts';

/** `title` heads a row or an axis, and `phrase` stands in a sentence. */
const WORDS: Record<TroubleName, { title: string; phrase(level: string): string }> = {
  errors: { title: 'errors', phrase: (level) => `errors on ${level} of requests` },
  hangs: { title: 'hangs', phrase: (level) => `hangs on ${level} of requests` },
  'broken-streams': { title: 'broken streams', phrase: (level) => `broken streams on ${level} of requests` },
  slow: { title: 'slower provider', phrase: (level) => `a provider ${level} as slow` },
  growth: { title: 'traffic growth', phrase: (level) => `${level} the traffic` },
  quota: { title: 'quota lost', phrase: (level) => `the loss of ${level} of the quota` },
  outage: { title: 'outage', phrase: (level) => `an outage of ${level}` },
  'outage-of-all': { title: 'outage of all', phrase: (level) => `an outage of every provider for ${level}` },
  spike: { title: 'traffic spike', phrase: (level) => `a spike of ${level} the traffic` },
};

export const listWords = (items: string[]): string => new Intl.ListFormat('en').format(items);

export function nameTrouble(name: TroubleName): string {
  return WORDS[name].title;
}

/** `errors on 5% of requests with an outage of 30 s`. */
export function describeLevels(levels: TroubleLevels): string {
  const phrases = (Object.entries(levels) as [TroubleName, number][]).map(([name, level]) =>
    WORDS[name].phrase(showLevel(name, level)),
  );
  return phrases.join(' together with ') || 'no trouble';
}

/** Gives a level as a share of an ordinary bad day's, by which troubles are ranked. */
export function shareOfBadDay(name: TroubleName, level: number): number {
  return (level - calmLevel(name)) / (TROUBLES[name].badDay - calmLevel(name));
}

/** An axis adds the unit of a share or a time itself. */
export function titleAxis(name: TroubleName): string {
  return (
    nameTrouble(name).replace(/^./, (letter) => letter.toUpperCase()) +
    (TROUBLES[name].unit === 'ratio' ? ' (×)' : '')
  );
}
