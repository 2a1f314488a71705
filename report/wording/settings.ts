// A scenario's paths in words, where the catalogue has them.

import { isPhrase, type Wording } from './wording.ts';

/** `60 ms a token`, or else `path=value`. */
export function nameSetting(words: Wording, path: string, value: string): string {
  const phrase = `setting.${path}`;
  if (!isPhrase(phrase)) return words.verbatim(`${path}=${value}`);
  // Every digit is kept, since two points may differ in the last one.
  const text = value
    .replace(/^\d{4,15}(?!\d)/, (digits) => Number(digits).toLocaleString('en'))
    .replace(/(\d)([a-z]+)$/, '$1 $2');
  return words.say(phrase, { value: text === '1' ? 1 : words.verbatim(text) });
}

/** For `path=value`, as in a `--set`. */
export function nameAssignment(words: Wording, text: string): string {
  const [path = '', ...value] = text.split('=');
  return nameSetting(words, path, value.join('='));
}

/** The same key fitted in several arms is named once. */
export function nameFitted(words: Wording, paths: string[]): string {
  const names = paths.map((path) => {
    const phrase = `fitted.${path.split('.').at(-1)}`;
    return isPhrase(phrase) ? words.say(phrase) : words.verbatim(path);
  });
  return words.say('caption.fitted', { paths: words.list([...new Set(names)]) });
}
