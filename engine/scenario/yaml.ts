// A scenario's text. JSON is read as YAML, which gives both the same line numbers.
// A message gives the place of a slip but never a value, since the text may hold a library's API keys.

import { type Document, isMap, isNode, isScalar, LineCounter, type Pair, parseDocument, visit } from 'yaml';
import { dotted, type Locate, type Path } from '../../lib/input/check.ts';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import { count, LIMITS } from './limits.ts';

/** How far aliases of aliases may multiply. The library's default refuses a hundred plain uses of one anchor. */
const MOST_EXPANSIONS = 10_000;

const NOT_A_COMMENT = 'a comment starts with #, and JSON has none';
/** Strings and YAML's comments are matched only to be passed over. */
const JSON_COMMENT = /"(?:[^"\\\n]|\\.)*"?|#.*|(\/[/*])/g;

/** What comes along with text that is pasted from elsewhere. */
const PASTED: [RegExp, string][] = [
  [/(^ *|:)\u00a0/, 'this line has no-break spaces: retype them as spaces'],
  [/^\s*\/[/*]/, NOT_A_COMMENT],
  [/^\s*```/, 'remove the ``` lines around the scenario'],
  [/^---\s*$/, 'a file holds one scenario: remove this ---'],
];

/** The library ends some messages with the text that it stumbled on. */
const QUOTED_TEXT = /(?<=\w): .*|(?<=escape sequence) .*/s;

type At = (offset: number | undefined) => string;

export function parseText(file: string, saved: string): { value: unknown; locate: Locate } {
  const text = saved.replace(/\r\n?/g, '\n');
  if (/[\0\uFFFD]/.test(text)) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  const lineCounter = new LineCounter();
  const at: At = (offset) => {
    if (offset === undefined) return file;
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  try {
    // The library's own check for repeated keys takes quadratic time.
    const options = { lineCounter, merge: true, prettyErrors: false, uniqueKeys: false };
    const document = parseDocument(text, { ...options, logLevel: 'error' });
    // YAML reads such a comment as part of a value, or with all that follows it as one long text.
    if (/\.json$/i.test(file) || isScalar(document.contents)) {
      for (const { 1: comment, index } of text.matchAll(JSON_COMMENT))
        if (comment) throw new InputError(`${at(index)}: ${NOT_A_COMMENT}`);
    }
    const [problem] = document.errors;
    if (problem?.code === 'RESOURCE_EXHAUSTION') throw new RangeError();
    if (problem) {
      const [offset] = problem.pos;
      const line = text.split('\n')[lineCounter.linePos(offset).line - 1] ?? '';
      throw new InputError(
        `${at(offset)}: ${pastedSlipIn(line) ?? problem.message.replace(QUOTED_TEXT, '')}`,
      );
    }
    refuseSlips(document, at);
    return {
      value: document.toJS({ maxAliasCount: MOST_EXPANSIONS }),
      locate: (path) => [at(offsetOf(document, path)), dotted(path)].filter(Boolean).join(': '),
    };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${file}: ${error instanceof RangeError ? `nests more than ${LIMITS.nesting} deep` : messageOf(error)}`,
    );
  }
}

function refuseSlips(document: Document, at: At): void {
  let aliases = 0;
  const anchors = new Set<string>();
  visit(document, {
    Alias(_, { range, source }) {
      if (++aliases > LIMITS.aliases)
        throw new InputError(`${at(range?.[0])}: has more than ${count(LIMITS.aliases)} aliases`);
      if (!anchors.has(source))
        throw new InputError(`${at(range?.[0])}: no anchor comes before this alias. If it is text, quote it`);
    },
    Value(_, node) {
      if (node.anchor) anchors.add(node.anchor);
      if (!isMap(node)) return;
      const seen = new Set<string>();
      for (const pair of node.items) {
        const slip = slipIn(pair, seen);
        if (slip) throw new InputError(`${at((isNode(pair.key) ? pair.key : node).range?.[0])}: ${slip}`);
      }
    },
  });
}

/** Slips that YAML takes for keys, whose cause "unknown key" would hide. */
function slipIn({ key, value }: Pair, seen: Set<string>): string | undefined {
  if (!isScalar(key)) return 'a key must be a plain name';
  const name = key.source ?? '';
  if (seen.has(name)) return `the key "${name}" is given twice`;
  seen.add(name);
  if (key.type !== 'PLAIN') return undefined;
  if (value !== null) return pastedSlipIn(name);
  if (name.includes(':')) return `"${name.split(':')[0]}" needs a space after its colon`;
  return /^\d/.test(name)
    ? `the comma before ${name} ends a value: write numbers as 200000 or 0.5`
    : undefined;
}

function pastedSlipIn(line: string): string | undefined {
  return PASTED.find(([pattern]) => pattern.test(line))?.[1];
}

/** Of the deepest part of `path` that the document has. */
function offsetOf(document: Document, path: Path): number | undefined {
  if (path.length === 0) return undefined;
  const parent = path.length === 1 ? document.contents : document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(path.at(-1)))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
