// Cuts JSON into its rows, each with its line. JSON.parse of the whole would give no lines, and hold every prompt.

import { InputError } from '../../lib/input/errors.ts';
import { FORMATS } from './formats.ts';
import { MAX_HEADER_LINE, MAX_LINE_LENGTH } from './limits.ts';

/** Only a comment can be a title here: any other text may be a damaged row. */
const TITLE = new RegExp(String.raw`^(?:[ \t]*(?:(?:#|//).*)?(?:\r\n?|\n)){0,${MAX_HEADER_LINE}}`);

/** How a file starts, how many brackets are open around its rows, and the key of their list. */
const WRAPPINGS = [
  { start: /^\s*\[\s*(?:[{\]]|$)/, depth: 1 },
  { start: /^\s*\{\s*"data"\s*:\s*\[\s*[{\]]/, depth: 2, key: '"data"' },
  { start: /^\s*\{\s*"resourceSpans"/, depth: 6, key: '"spans"' },
  { start: /^\s*\{/, depth: 0 },
];

const DOCUMENTS = FORMATS.flatMap(({ document }) => document ?? []);
const DOCUMENT_KEY = new RegExp(`"(?:${DOCUMENTS.flatMap(({ keys }) => keys).join('|')})"\\s*:`);

function wrappingOf(text: string): ((typeof WRAPPINGS)[number] & { title: string }) | undefined {
  const title = TITLE.exec(text)?.[0] ?? '';
  const wrapping = WRAPPINGS.find(({ start }) => start.test(text.slice(title.length)));
  return wrapping && { ...wrapping, title };
}

export function isJson(text: string): boolean {
  return wrappingOf(text) !== undefined;
}

export function* recordsOf(file: string, text: string): Generator<{ line: number; record: object }> {
  const { title = '', depth: rowDepth = 0, key } = wrappingOf(text) ?? {};
  let line = title.split('\n').length;
  let depth = 0;
  let isInList = rowDepth === 0;
  let lastString = '';
  let row: { at: number; line: number } | undefined;
  // The parser's own message would quote the text around the fault.
  const refuse = (problem = 'is not a whole JSON object. Mend or remove it.'): never => {
    throw new InputError(`${file}, line ${row?.line ?? line}: the row ${problem}`);
  };

  for (let at = title.length; at < text.length; at++) {
    const letter = text[at] as string;
    const isBetweenRows = isInList && depth === rowDepth;
    if (letter === '\n') line++;
    else if (isBetweenRows && !/[\s,{\]]/.test(letter)) refuse();
    else if (letter === '"') {
      const end = endOfString(text, at) ?? refuse();
      if (!row) lastString = text.slice(at, end + 1);
      at = end;
    } else if (letter === '{' || letter === '[') {
      if (isBetweenRows) row = { at, line };
      if (++depth === rowDepth) isInList = letter === '[' && (!key || lastString === key);
    } else if (letter === '}' || letter === ']') {
      if (--depth < 0 || (depth < rowDepth && !key && letter === '}')) refuse();
      if (depth !== rowDepth || !row) continue;
      const source = text.slice(row.at, at + 1);
      if (source.length > MAX_LINE_LENGTH && !DOCUMENT_KEY.test(source))
        refuse(`has more than ${MAX_LINE_LENGTH.toLocaleString('en')} characters, the limit.`);
      for (const record of rowsIn(parseJson(source) ?? refuse(), file)) yield { line: row.line, record };
      row = undefined;
    } else if (depth === 0 && !/[\s,]/.test(letter)) refuse();
  }
  if (depth > 0) refuse(row ? undefined : 'is followed by no closing bracket, so the file may be cut short.');
}

function endOfString(text: string, start: number): number | undefined {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return undefined;
}

/** A record is one row, unless it is a benchmark's whole result. */
function rowsIn(record: Record<string, unknown>, file: string): object[] {
  const document = DOCUMENTS.find(({ keys }) => keys.some((key) => key in record));
  return document ? document.rows(record, file) : [record];
}

/** Python writes NaN and Infinity bare. To replace them within a string too is harmless, as no such text is kept. */
export function parseJson(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text.replace(/-?\b(?:NaN|Infinity)(?=\s*[,}\]])/g, 'null'));
  } catch {
    return undefined;
  }
}
