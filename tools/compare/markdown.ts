import type { GuardResult } from './result.ts';
import { TABLE_HEAD, wordsFor } from './words.ts';

/** GitHub's Markdown, for a pull request or a job summary. */
export function markdownFor(result: GuardResult, showAll: boolean): string {
  const { sections, warnings, verdict } = wordsFor(result, codeSpan, showAll);
  const blocks = sections.flatMap(({ title, lines, rows }) => [
    `### ${title}`,
    lines.map((line) => `- ${line}`).join('\n'),
    rows.length > 0 && [TABLE_HEAD, TABLE_HEAD.map(() => '---'), ...rows].map(tableRow).join('\n'),
  ]);
  return [`## ${verdict}`, ...warnings.map((warning) => `> **Warning:** ${warning}`), ...blocks]
    .filter(Boolean)
    .join('\n\n');
}

/** Nothing in a code span becomes markup, a link or a mention. Its fence outnumbers any backticks in it. */
function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, padding] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + padding + text.replace(/\p{Cc}/gu, ' ') + padding + fence;
}

/** A bar ends a cell even inside a code span, unless an odd number of backslashes comes before it. */
function tableRow(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replace(/(\\*)\|/g, '$1$1\\|')).join(' | ')} |`;
}
