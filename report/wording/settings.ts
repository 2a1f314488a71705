// A scenario's paths in words, where the catalogue has them.

import { type Point, type Sweep, spellValue } from '../../engine/results/point.ts';
import { hasKeyName, keyValue, nameKey, readable } from './names.ts';
import { isPhrase, type Wording } from './wording.ts';

/** `60 ms a token`, `the gate of 3 at once`, or else `path=value`. */
export function nameSetting(words: Wording, path: string, value: string): string {
  const phrase = `setting.${path}`;
  if (isPhrase(phrase))
    return words.say(phrase, { value: value === '1' ? 1 : words.verbatim(readable(value)) });
  const choice = `choice.${path.split('.').at(-1)}.${value}`;
  if (isPhrase(choice)) return words.say(choice);
  if (!hasKeyName(path)) return words.verbatim(`${path}=${value}`);
  const name = { key: nameKey(words, path), value: keyValue(words, path, value) };
  return words.say(/^\d/.test(value) ? 'key.at-amount' : 'key.at-choice', name);
}

/** As the title of an axis. */
export function namePath(words: Wording, path: string): string {
  const phrase = `path.${path}`;
  if (isPhrase(phrase)) return words.say(phrase);
  const name = nameKey(words, path);
  return hasKeyName(path) ? name.charAt(0).toUpperCase() + name.slice(1) : name;
}

/** Two arms' keys can have one name, and then only their paths tell them apart. */
export function nameSweptKey(words: Wording, path: string, sweep: Sweep): string {
  const name = nameKey(words, path);
  const isShared = Object.keys(sweep).some((other) => other !== path && nameKey(words, other) === name);
  return isShared ? words.verbatim(path) : name;
}

export function nameSweepPoint(words: Wording, point: Point, sweep: Sweep): string {
  return words.list(
    Object.entries(point).map(([path, value]) => {
      const spelled = spellValue(path, value, sweep);
      const hasOwnName = nameSweptKey(words, path, sweep) === nameKey(words, path);
      return hasOwnName ? nameSetting(words, path, spelled) : words.verbatim(`${path}=${spelled}`);
    }),
  );
}

/** For `path=value`, as in a `--set`. */
export function nameAssignment(words: Wording, text: string): string {
  const [path = '', ...value] = text.split('=');
  return nameSetting(words, path, value.join('='));
}

/** The same key fitted in several arms is named once. A scenario with no claims was fitted to a log. */
export function nameFitted(words: Wording, paths: string[], isToClaims: boolean): string {
  const names = paths.map((path) => {
    const phrase = `fitted.${path.split('.').at(-1)}`;
    return isPhrase(phrase) ? words.say(phrase) : nameKey(words, path);
  });
  return words.say(isToClaims ? 'caption.fitted' : 'caption.fitted-to-log', {
    paths: words.list([...new Set(names)]),
  });
}
