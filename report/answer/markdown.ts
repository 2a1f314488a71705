import { type CommandAnswer, piecesOf, type Renderer, renderBlock, type Text } from './answer.ts';

const MARKDOWN: Renderer<string> = {
  line,
  heading: (text) => `### ${line(text)}`,
  note: line,
  items: (items) => items.map((item) => `- ${line(item)}`).join('\n'),
  table: ({ head, rows }) => [head, head.map(() => '---'), ...rows].map(tableRow).join('\n'),
};

/**
 * GitHub's Markdown, for a pull request or a job summary. Sentences are not escaped here, so the answer must be
 * worded with `codeSpan` around each piece of the user's own text.
 */
export function toMarkdown({ blocks, verdict, warnings = [] }: CommandAnswer): string {
  return [
    ...(verdict ? [`## ${line(verdict)}`] : []),
    ...warnings.map((warning) => `> **Warning:** ${warning}`),
    ...blocks.flatMap((block) => renderBlock(block, MARKDOWN)),
  ].join('\n\n');
}

/** Nothing in a code span becomes markup, a link or a mention. Its fence outnumbers any backticks in it. */
export function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, padding] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + padding + text.replace(/\p{Cc}/gu, ' ') + padding + fence;
}

function line(text: Text): string {
  return piecesOf(text)
    .map(({ text, isAside }) => (isAside ? ` ${text}` : text))
    .join('');
}

/** A bar ends a cell even inside a code span, unless an odd number of backslashes comes before it. */
function tableRow(cells: Text[]): string {
  return `| ${cells.map((cell) => line(cell).replace(/(\\*)\|/g, '$1$1\\|')).join(' | ')} |`;
}
