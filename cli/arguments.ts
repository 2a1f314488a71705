// Parsers for the values of flags. Commander puts the flag and the value before each message.

import { InvalidArgumentError } from 'commander';
import { InputError, suggest } from '../lib/input/errors.ts';
import { parseDuration } from '../lib/time/duration.ts';
import type { Earlier } from '../runner/folder/open.ts';

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range =
      max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max.toLocaleString('en')}`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

export function oneOf<Name extends string>(...names: Name[]): (text: string) => Name {
  return (text) => {
    const name = names.find((candidate) => candidate === text.toLowerCase());
    if (name) return name;
    throw new InvalidArgumentError(suggest(text, names).trim());
  };
}

export function durationMs(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError('It must be a duration with its unit, such as 15s.');
  return ms;
}

/** `5%` and `0.05` are the same share. A bare `5` could mean either, so it is refused. */
export function share(text: string): number {
  const [, amount, percent] = /^(\d+(?:\.\d+)?|\.\d+) ?(%?)$/.exec(text) ?? [];
  if (percent) return Number(amount) / 100;
  if (amount && Number(amount) < 1) return Number(amount);
  throw new InvalidArgumentError('It must be a percentage, such as 5%, or a share below 1, such as 0.05.');
}

export function worstOr(parse: (text: string) => number): (text: string) => number | 'worst' {
  return (text) => (text.toLowerCase() === 'worst' ? 'worst' : parse(text));
}

export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Of the commands that run a scenario into a result folder. */
export interface FolderFlags {
  out?: string;
  seed?: number;
  set?: string[];
  workers?: number;
  resume?: boolean;
  force?: boolean;
}

/** What `--resume` and `--force` say to do with the files that are already in `--out`. */
export function earlierResults({ out, resume, force }: FolderFlags): Earlier {
  if (resume && force)
    throw new InputError('--resume keeps earlier runs and --force replaces them. Choose one.');
  if (out === '') throw new InputError('--out is empty. Name a folder, or leave the flag out.');
  if (resume && !out) throw new InputError('--resume needs --out, the folder to finish.');
  return resume ? 'resume' : force ? 'replace' : 'refuse';
}
