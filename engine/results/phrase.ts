import { formatNumber } from './format.ts';

/** `{key}`, or `{key noun}` for a count whose noun takes an s unless the count is 1. */
export const PLACEHOLDER = /\{(\w+)(?: ([^}]+))?\}/g;

export type PhraseValues = Record<string, string | number>;

function agreeing(noun: string, count: string | number): string {
  return count === 1 ? noun : `${noun}s`;
}

/** `1 run`, or `1,200 runs`. */
export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${agreeing(noun, count)}`;
}

/** Fills in a phrase's placeholders. `mark` is given each number's text, to keep it in its own direction. */
export function fill(
  phrase: string,
  values: PhraseValues,
  mark = (number: string): string => number,
): string {
  return phrase.replace(PLACEHOLDER, (_, key: string, noun?: string) => {
    const value = values[key];
    if (value === undefined) throw new Error(`The phrase "${phrase}" needs a value for {${key}}`);
    const text = typeof value === 'number' ? mark(formatNumber(value)) : value;
    return noun ? `${text} ${agreeing(noun, value)}` : text;
  });
}
