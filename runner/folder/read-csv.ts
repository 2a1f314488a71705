import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse';
import type { Columns, ColumnType, RowOf } from '../../engine/results/csv.ts';
import { InputError, messageOf } from '../../lib/input/errors.ts';

/** Streams a file that `csvText` wrote. Columns that are not asked for are ignored, and `later` ones may be absent. */
export async function readCsv<C extends Columns>(
  file: string,
  columns: C,
  onRow: (row: RowOf<C>) => void,
  later: string[] = [],
): Promise<void> {
  const wanted = Object.entries(columns);
  // V8 turns an object that gains many keys one by one into a hash table, several times the size of a copy.
  const blank = Object.fromEntries(wanted.map(([name]) => [name, undefined]));
  let places: { name: string; type: ColumnType; index: number }[] | undefined;
  let rowNumber = 0;
  const parser = parse({ bom: true, skip_empty_lines: true });
  parser.on('data', (cells: string[]) => {
    try {
      rowNumber++;
      if (!places) {
        places = wanted
          .filter(([name]) => cells.includes(name) || !later.includes(name))
          .map(([name, type]) => ({ name, type, index: indexOfColumn(cells, name) }));
        return;
      }
      const row: Record<string, unknown> = { ...blank };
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
