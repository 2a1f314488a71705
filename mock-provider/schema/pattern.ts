// Writes and checks text for a schema's `pattern`. The runtime's own matcher is given one character at a
// time, because on a whole pattern it can take hours and cannot be stopped.

import { InputError } from '../../lib/input/errors.ts';
import type { Effort } from './effort.ts';

type Part =
  | { kind: 'character'; test: RegExp; choices: string[] }
  | { kind: 'group'; options: Part[][] }
  | { kind: 'repeat'; part: Part; least: number; most: number }
  | { kind: 'look'; part: Part; isBehind: boolean; isNegative: boolean }
  | { kind: 'edge'; sign: string };

const LONGEST_PATTERN = 2000;
const TOKEN =
  /\(\?<?[=!]|\(\?<[^>]*>|\(\?:|\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\c?.|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;
const REPEAT = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/;
const CODE_POINT = /(?<=\\u\{?)[\da-f]{4,5}|(?<=\\x)[\da-f]{2}/gi;
const PLAIN = [...'abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_ .!@#$%&*+/:'];
const OTHERS = [...'\n\téßяαم潮あア한🌊'];

export class Pattern {
  private readonly root: Part;

  constructor(source: string, effort: Effort) {
    if (source.length > LONGEST_PATTERN)
      throw new InputError(`has a pattern of over ${LONGEST_PATTERN} characters`);
    effort.spend(10 * source.length);
    const flags = ['u', ''].find((each) => compiles(source, each));
    if (flags === undefined) throw new InputError('has a pattern that is not a regular expression');
    this.root = readGroup((source.match(TOKEN) ?? []).reverse(), flags);
  }

  /** Text that is likely to match. It heeds no lookaround, so check it with `matches`. */
  write(minLength: number, random: () => number, effort: Effort): string {
    const pick = <Item>(items: Item[]): Item | undefined => items[Math.floor(random() * items.length)];
    let text = '';
    const add = (part: Part): void => {
      effort.spend();
      if (part.kind === 'character') text += pick(part.choices) ?? '';
      else if (part.kind === 'group') for (const each of pick(part.options) ?? []) add(each);
      else if (part.kind === 'repeat') {
        const wanted = part.least + Math.floor(random() * 4);
        const most = Math.min(part.most, wanted + minLength);
        for (let count = 0; count < most && (count < wanted || text.length < minLength); count++)
          add(part.part);
      }
    };
    add(this.root);
    return text;
  }

  matches(text: string, effort: Effort): boolean {
    const characters = [...text];
    const everywhere = [...characters.keys(), characters.length];
    const isWord = (at: number): boolean => /\w/.test(characters[at] ?? '');

    /** Every place where `part` can end, if it begins at one of `starts`. */
    function ends(part: Part, starts: number[]): number[] {
      effort.spend(starts.length);
      if (starts.length === 0) return starts;
      switch (part.kind) {
        case 'character':
          return starts.filter((at) => part.test.test(characters[at] ?? '')).map((at) => at + 1);
        case 'group':
          return [
            ...new Set(part.options.flatMap((parts) => parts.reduce((at, each) => ends(each, at), starts))),
          ];
        case 'repeat': {
          let latest = starts;
          for (let count = 0; count < part.least && latest.length > 0; count++)
            latest = ends(part.part, latest);
          const reached = new Set(latest);
          for (let count = part.least; count < part.most && latest.length > 0; count++) {
            latest = ends(part.part, latest).filter((at) => !reached.has(at));
            for (const at of latest) reached.add(at);
          }
          return [...reached];
        }
        case 'look': {
          const behind = part.isBehind && new Set(ends(part.part, everywhere));
          return starts.filter(
            (at) => (behind ? behind.has(at) : ends(part.part, [at]).length > 0) !== part.isNegative,
          );
        }
        case 'edge':
          if (part.sign === '^') return starts.filter((at) => at === 0);
          if (part.sign === '$') return starts.filter((at) => at === characters.length);
          return starts.filter((at) => (isWord(at - 1) !== isWord(at)) === (part.sign === '\\b'));
      }
    }
    return ends(this.root, everywhere).length > 0;
  }
}

function compiles(source: string, flags: string): boolean {
  try {
    return Boolean(new RegExp(source, flags));
  } catch {
    return false;
  }
}

/** Takes tokens from the end of the list, up to the bracket that closes the group. */
function readGroup(tokens: string[], flags: string): Part {
  let parts: Part[] = [];
  const options = [parts];
  for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop()) {
    const repeat = REPEAT.exec(token);
    if (token === '|') {
      parts = [];
      options.push(parts);
    } else if (repeat) {
      const [, sign, least = sign === '+' ? 1 : 0, comma, most] = repeat;
      const limit = sign === '?' ? 1 : comma === '' ? least : most || Number.POSITIVE_INFINITY;
      const part = parts.pop();
      if (!part) throw new InputError('has a pattern with flags of its own');
      parts.push({ kind: 'repeat', part, least: Number(least), most: Number(limit) });
    } else parts.push(readPart(token, tokens, flags));
  }
  return { kind: 'group', options };
}

function readPart(token: string, tokens: string[], flags: string): Part {
  if (/^\(\?<?[=!]$/.test(token)) {
    const part = readGroup(tokens, flags);
    return { kind: 'look', part, isBehind: token.includes('<'), isNegative: token.endsWith('!') };
  }
  if (token.startsWith('(')) return readGroup(tokens, flags);
  if (['^', '$', '\\b', '\\B'].includes(token)) return { kind: 'edge', sign: token };
  if (/^\\[1-9k]/.test(token)) throw new InputError('has a pattern that refers back to a group');
  // Without the `u` flag, a broken escape such as `\c(` is plain text, and is cut into the wrong tokens.
  if (!compiles(token, flags)) throw new InputError('has a pattern with a broken escape');
  const test = new RegExp(`^${token}$`, flags);
  const plain = PLAIN.filter((each) => test.test(each));
  if (plain.length > 0) return { kind: 'character', test, choices: plain };
  const coded = (token.match(CODE_POINT) ?? []).map((hex) => String.fromCodePoint(Number.parseInt(hex, 16)));
  return {
    kind: 'character',
    test,
    choices: [...token, ...coded, ...OTHERS].filter((each) => test.test(each)),
  };
}
