import { styleText } from 'node:util';
import Table from 'cli-table3';
import { IN_ENGLISH } from '../wording/names.ts';
import { type CommandAnswer, piecesOf, type Renderer, renderBlock, styled, type Text } from './answer.ts';
import { restsOnBlock } from './rests-on.ts';

const STYLES = { fine: 'green', caution: 'yellow', failing: 'red', strong: 'bold', quiet: 'dim' } as const;
const BORDER_PARTS = [
  ...['top', 'bottom'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]),
  ...['left-mid', 'mid', 'mid-mid', 'right', 'right-mid', 'middle'],
];
const NO_BORDERS = Object.fromEntries(BORDER_PARTS.map((part) => [part, '']));

/** Text from a user's file or client cannot move the cursor or recolour the terminal. */
export function terminalText(text: Text, hasColour: boolean): string {
  return piecesOf(text)
    .map(({ text, style, isAside }) => {
      const safe = text.replace(/[^\P{Cc}\n\t]/gu, '�');
      return (isAside ? ' ' : '') + (hasColour && style ? styleText(STYLES[style], safe) : safe);
    })
    .join('');
}

export function toTerminal({ blocks, restsOn, verdict }: CommandAnswer, hasColour: boolean): string {
  const line = (text: Text): string => terminalText(text, hasColour);
  const renderer: Renderer<string> = {
    line,
    heading: line,
    note: line,
    items: (items) => items.map((item) => `  ${line(item)}`).join('\n'),
    table({ head, rows }) {
      const layout = new Table({
        head: head.map((title) => line(styled('quiet', title))),
        chars: { ...NO_BORDERS, left: '  ' },
        style: { head: [], border: [], 'padding-left': 0, 'padding-right': 2, compact: true },
      });
      layout.push(...rows.map((cells) => cells.map(line)));
      return layout.toString().replace(/ +$/gm, '');
    },
  };
  return [...blocks, restsOnBlock(IN_ENGLISH, restsOn), [verdict]]
    .map((block) => renderBlock(block, renderer).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
