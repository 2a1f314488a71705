import { styleText } from 'node:util';
import Table from 'cli-table3';
import { IN_ENGLISH } from '../wording/names.ts';
import {
  type CommandAnswer,
  piecesOf,
  plainText,
  type Renderer,
  renderBlock,
  styled,
  type Text,
  type TextTable,
} from './answer.ts';
import { COLUMNS, fitTable, wrapText } from './fit-screen.ts';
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

export function toTerminal(
  { blocks, restsOn, verdict, fitsScreen }: CommandAnswer,
  hasColour: boolean,
): string {
  const show = (text: Text): string => terminalText(text, hasColour);
  const line = (text: Text, hang = '  '): string =>
    fitsScreen ? wrapText(text, COLUMNS, hang).map(show).join('\n') : show(text);
  const table = ({ head, rows }: TextTable): string => {
    const layout = new Table({
      head: head.map((title) => show(styled('quiet', title))),
      chars: { ...NO_BORDERS, left: '  ' },
      style: { head: [], border: [], 'padding-left': 0, 'padding-right': 2, compact: true },
    });
    layout.push(...rows.map((cells) => cells.map(show)));
    return layout.toString().replace(/ +$/gm, '');
  };
  const renderer: Renderer<string> = {
    line,
    heading: line,
    note: (text) => line(styled('quiet', plainText(text))),
    items: (items) => items.map((item) => line(['  ', item], '    ')).join('\n'),
    table: (each) => (fitsScreen ? fitTable(each, COLUMNS) : [each]).map(table).join('\n\n'),
  };
  return [...blocks, restsOnBlock(IN_ENGLISH, restsOn), [verdict]]
    .map((block) => renderBlock(block, renderer).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
