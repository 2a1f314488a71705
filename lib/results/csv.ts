import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { stringify } from 'csv-stringify/sync';
import { InputError, messageOf } from '../input/errors.ts';

/** A type ending in `?` may be empty, which means "does not apply". */
export type ColumnType = 'number' | 'number?' | 'text' | 'text?' | 'boolean?';
export type Columns = Record<string, ColumnType>;

type ValueOf<Type> = Type extends `number${string}`
  ? number
  : Type extends `text${string}`
    ? string
    : boolean;
export type RowOf<C extends Columns> = {
  -readonly [K in keyof C as C[K] extends `${string}?` ? never : K]: ValueOf<C[K]>;
} & {
  -readonly [K in keyof C as C[K] extends `${string}?` ? K : never]?: ValueOf<C[K]>;
};

/** What a spreadsheet would take for a formula, and the escape itself, so that reading can undo it. */
const NEEDS_ESCAPE = /^[=+\-@\t\r'＝＋－＠]/;

export function csvText(rows: unknown[][]): string {
  return stringify(rows, {
    cast: {
      boolean: String,
      string: (text) => (NEEDS_ESCAPE.test(text) ? `'${text}` : text),
    },
  });
}

/** Streams a file that `csvText` wrote. Columns that are not asked for are ignored. */
export async function readCsv<C extends Columns>(
  file: string,
  columns: C,
  onRow: (row: RowOf<C>) => void,
): Promise<void> {
  const wanted = Object.entries(columns);
  let places: { name: string; type: ColumnType; index: number }[] | undefined;
  let rowNumber = 0;
  const parser = parse({ bom: true, skip_empty_lines: true });
  parser.on('data', (cells: string[]) => {
    try {
      rowNumber++;
      if (!places) {
        places = wanted.map(([name, type]) => ({ name, type, index: indexOfColumn(cells, name) }));
        return;
      }
      const row: Record<string, unknown> = {};
      for (const { name, type, index } of places)
        row[name] = readCell(cells[index] as string, type, name, rowNumber);
      onRow(row as RowOf<C>);
    } catch (error) {
      parser.destroy(error as Error);
    }
  });
  try {
    await pipeline(createReadStream(file), parser);
    if (!places) throw new Error('it is empty');
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new InputError(isMissing ? `${file} is missing.` : `${file} is damaged: ${messageOf(error)}`);
  }
}

function indexOfColumn(header: string[], name: string): number {
  const index = header.indexOf(name);
  if (index < 0) throw new Error(`it has no column "${name}"`);
  return index;
}

function readCell(cell: string, type: ColumnType, name: string, rowNumber: number): unknown {
  if (cell === '') {
    if (type.endsWith('?')) return undefined;
    throw new Error(`row ${rowNumber} has no ${name}`);
  }
  if (type === 'boolean?') return cell.toLowerCase() === 'true';
  if (type.startsWith('text')) return cell.startsWith("'") ? cell.slice(1) : cell;
  const value = Number(cell);
  if (!Number.isFinite(value))
    throw new Error(`row ${rowNumber}: ${name} is "${cell.slice(0, 40)}", not a number`);
  return value;
}
