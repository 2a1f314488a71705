import { IN_ENGLISH } from '../wording/names.ts';
import { type CommandAnswer, plainText, type Renderer, renderBlock, type Text } from './answer.ts';
import { restsOnBlock } from './rests-on.ts';

/** GitHub makes a mention, a link or an emoji of a word with one of these, even if it is escaped. */
const LINKED = /@|#\d|:\/\/|www\.|\bGH-\d|:[\w+-]+:|\b(?=\d*[a-f])[\da-f]{7,40}\b/i;
/** An underscore inside a word, and a bracket that starts no link, mean nothing. */
const MARKUP = /[\\`*<&~$]|\](?=[(:[])|\[(?=[\^!])|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu;
const STARTS_BLOCK = /^(\d+(?=[.)](?: |$))|(?=[#>|]|[-+=]+(?: |$)))/;

const MARKDOWN: Renderer<string> = {
  line,
  heading: (text) => `### ${line(text)}`,
  note: line,
  items: (items) => items.map((item) => `- ${line(item)}`).join('\n'),
  table: ({ head, rows }) => [head, head.map(() => '---'), ...rows].map(tableRow).join('\n'),
};

/** GitHub's Markdown, for a pull request or a job summary. No text of an answer can become markup. */
export function toMarkdown({ blocks, verdict, restsOn, warnings = [] }: CommandAnswer): string {
  return [
    ...(verdict ? [`## ${line(verdict)}`] : []),
    ...warnings.map((warning) => `> **Warning:** ${inline(warning)}`),
    ...[...blocks, restsOnBlock(IN_ENGLISH, restsOn)].flatMap((block) => renderBlock(block, MARKDOWN)),
  ].join('\n\n');
}

function line(text: Text): string {
  return inline(text).replace(STARTS_BLOCK, '$1\\');
}

function inline(text: Text): string {
  return plainText(text)
    .split(/[\s\p{Cc}]+/u)
    .filter(Boolean)
    .map((word) => (LINKED.test(word) ? codeSpan(word) : word.replace(MARKUP, '\\$&')))
    .join(' ');
}

/** Its fence outnumbers any backticks in it. */
function codeSpan(word: string): string {
  const longest = (word.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, padding] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + padding + word + padding + fence;
}

/** A bar ends a cell even inside a code span, unless an odd number of backslashes comes before it. */
function tableRow(cells: Text[]): string {
  const escaped = (cell: Text): string =>
    inline(cell).replace(/(\\*)\|/g, (_, before) => `${before}${before.length % 2 ? '\\' : ''}\\|`);
  return `| ${cells.map(escaped).join(' | ')} |`;
}
