// Fits lines and tables to a terminal's width.

import { piecesOf, plainText, type Styled, type Text, type TextTable } from './answer.ts';

export const COLUMNS = 80;
const GAP = 2;
/** A last column that is wider than this holds sentences, which may wrap. */
const PROSE = 40;

/** A number stays with its unit. No word is broken, so a path can still be copied. */
const WORD = /(?:\d (?:m?s|min|h)\b|\S)+ *| +|\s/g;

/** Later lines start with `hang`. */
export function wrapText(text: Text, columns: number, hang = ''): Text[] {
  const lines: Styled[][] = [[]];
  let width = 0;
  for (const piece of piecesOf(text)) {
    for (const word of ((piece.isAside ? ' ' : '') + piece.text).match(WORD) ?? []) {
      if (word === '\n' || (width > hang.length && width + word.trimEnd().length > columns)) {
        lines.push([{ text: hang }]);
        width = hang.length;
      }
      if (word === '\n') continue;
      const line = lines.at(-1) as Styled[];
      const last = line.at(-1);
      if (last && last.style === piece.style) last.text += word;
      else line.push({ text: word, style: piece.style });
      width += word.length;
    }
  }
  return lines.map((line) =>
    line.map((each) => (each === line.at(-1) ? { ...each, text: each.text.trimEnd() } : each)),
  );
}

/** Tries in turn: the table as it is, its titles on two lines, and then wrapped sentences or several tables. */
export function fitTable(table: TextTable, columns: number): TextTable[] {
  const fits = (each: TextTable): boolean => sum(widthsOf(each)) <= columns;
  if (fits(table)) return [table];
  const folded = { ...table, head: table.head.map(fold) };
  if (fits(folded)) return [folded];

  const widths = widthsOf(folded);
  const room = columns - sum(widths.slice(0, -1)) - GAP;
  if ((widths.at(-1) as number) > PROSE && room >= PROSE / 2) {
    const wrapped = (cell: Text): Text =>
      wrapText(cell, room).map((line, index) => [index > 0 && '\n', line]);
    return [{ ...folded, rows: table.rows.map((cells) => [...cells.slice(0, -1), wrapped(cells.at(-1))]) }];
  }

  const keys = [...widths.keys()].slice(0, table.keys ?? 1);
  const parts: number[][] = [];
  for (let column = keys.length; column < widths.length; column++) {
    const part = parts.at(-1);
    if (part && sum([...part, column].map((each) => widths[each] as number)) <= columns) part.push(column);
    else parts.push([...keys, column]);
  }
  return parts.map((part) => ({
    head: part.map((column) => folded.head[column] as string),
    rows: table.rows.map((cells) => part.map((column) => cells[column])),
  }));
}

/** Breaks a title after its comma, or else at the space nearest to its middle. */
function fold(title: string): string {
  if (title.includes(', ')) return title.replace(', ', ',\n');
  const [space] = [...title.matchAll(/ /g)]
    .map(({ index }) => index)
    .sort((a, b) => Math.abs(a - title.length / 2) - Math.abs(b - title.length / 2));
  return space === undefined ? title : `${title.slice(0, space)}\n${title.slice(space + 1)}`;
}

/** Each width includes the gap before the column. */
function widthsOf({ head, rows }: TextTable): number[] {
  return head.map((title, column) =>
    [...title.split('\n'), ...rows.map((cells) => plainText(cells[column]))].reduce(
      (widest, text) => Math.max(widest, GAP + text.length),
      0,
    ),
  );
}

function sum(widths: number[]): number {
  return widths.reduce((total, width) => total + width, 0);
}
