// What a command has to say, as plain data. The terminal, Markdown and HTML each have a renderer beside this file.

import type { Finding } from '../../engine/results/finding.ts';

export type Style = Finding['tone'] | 'strong' | 'quiet';

export interface Styled {
  text: string;
  style?: Style;
  /** It adds to the text before it, as an interval does to a value. A page sets it in smaller type. */
  isAside?: boolean;
  /** The colour of an arm in the figures, which a page shows before the text. */
  swatch?: string;
}

/** A line or a cell. It holds no markup and no escape codes, and its false pieces are left out. */
export type Text = string | Styled | false | undefined | Text[];

/** The first cell of a row says what the row is about. A table with no rows is not shown. */
export interface TextTable {
  head: string[];
  rows: Text[][];
  /** How many cells say what a row is about, if more than the first. They repeat where a table is split. */
  keys?: number;
}

/** Lines, lists and tables that belong together. The terminal puts an empty line between two blocks. */
export type Block = (Text | { heading: Text } | { note: Text } | { items: Text[] } | TextTable)[];

export interface CommandAnswer {
  blocks: Block[];
  /** It ends the answer in a terminal, where the last line is read first, and heads it in Markdown. */
  verdict?: Text;
  /** What the scenario's figures rest on, from `wordPremises`. It is shown after the blocks. */
  restsOn?: { text: string; miss: boolean }[];
  /** A terminal has these on stderr. */
  warnings?: string[];
  /** A terminal wraps its lines and tables to 80 columns. */
  fitsScreen?: boolean;
}

/** How one medium shows each kind of thing in a block. */
export interface Renderer<Output> {
  line(text: Text): Output;
  heading(text: Text): Output;
  note(text: Text): Output;
  items(items: Text[]): Output;
  table(table: TextTable): Output;
}

export function styled(style: Style | undefined, text: string): Styled {
  return { text, style };
}

export function piecesOf(text: Text): Styled[] {
  if (Array.isArray(text)) return text.flatMap(piecesOf);
  return text ? [typeof text === 'string' ? { text } : text] : [];
}

export function plainText(text: Text): string {
  return piecesOf(text)
    .map(({ text, isAside }) => (isAside ? ` ${text}` : text))
    .join('');
}

export function renderBlock<Output>(block: Block, renderer: Renderer<Output>): Output[] {
  return block.flatMap((part) => {
    if (!part) return [];
    if (typeof part === 'string' || Array.isArray(part) || 'text' in part) return [renderer.line(part)];
    if ('heading' in part) return [renderer.heading(part.heading)];
    if ('note' in part) return [renderer.note(part.note)];
    if ('rows' in part) return part.rows.length > 0 ? [renderer.table(part)] : [];
    const items = part.items.filter(Boolean);
    return items.length > 0 ? [renderer.items(items)] : [];
  });
}
