import { finished } from 'node:stream/promises';
import { CsvError, Parser } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { InputError } from '../../lib/input/errors.ts';
import { findHeader, isNumberOrDate, type Wanted } from './columns.ts';
import { MAX_HEADER_LINE } from './limits.ts';
import { Table } from './table.ts';
import { checkLabel } from './totals.ts';

/** The comma is last, so that in a file of one column it is a decimal mark. */
const DELIMITERS = ['\t', ';', '|', ','];
const MAX_HEADER_LENGTH = 20_000;
const ALWAYS_NUMERIC = ['time', 'inputTokens', 'outputTokens', 'latency'];

export async function readCsv(file: string, text: string, wanted: Wanted): Promise<Table> {
  const top = text.split('\n', MAX_HEADER_LINE);
  const candidates = top.flatMap((line, index) =>
    DELIMITERS.map((delimiter) => ({ line: index + 1, delimiter, cells: splitLine(line, delimiter) })),
  );
  const { header, layout } = findHeader(
    file,
    candidates.filter(({ cells }) => cells.some(Boolean)),
    wanted,
  );
  const { delimiter } = header;

  const numeric = layout.columns.filter(({ role }) => ALWAYS_NUMERIC.includes(role));
  const stray = candidates.find(
    (row) =>
      row.line < header.line &&
      row.delimiter === delimiter &&
      numeric.length > 0 &&
      numeric.every(({ index }) => isNumberOrDate(row.cells[index] ?? '')),
  );
  if (stray) {
    throw new InputError(
      `${file}, line ${stray.line}: data stands above the header, which is on line ${header.line}.`,
    );
  }

  const table = new Table(file, layout, wanted.setting, delimiter === ',' || header.cells.length === 1);
  const timeIndex = layout.columns.find(({ role }) => role === 'time')?.index;
  const addRow = (cells: string[], line: number): void => {
    checkLabel(file, line, cells, timeIndex === undefined ? '' : cells[timeIndex]);
    // An unquoted "1,234" moves every later cell to the wrong column.
    if (cells.slice(header.cells.length).some(Boolean)) {
      throw new InputError(
        `${file}, line ${line}: ${cells.length} cells under a header of ${header.cells.length}. ` +
          `Put quotes around values that contain ${JSON.stringify(delimiter)}.`,
      );
    }
    if (cells.some((cell) => cell.trim() !== '')) table.addRow(line, (index) => cells[index]);
  };

  // The title is cut off rather than parsed, since its quotes need not be balanced.
  const body = text.slice(top.slice(0, header.line).join('\n').length + 1);
  let lastLine = header.line;
  const parser = new Parser({ delimiter, trim: true, relax_column_count: true, skip_empty_lines: true });
  // Each row is taken as it is pushed. `on_record` copies the parser's state for every row, a fifth of all the work.
  parser.push = (cells: string[] | null): boolean => {
    if (!cells) return true;
    lastLine = header.line + parser.info.lines;
    addRow(cells, lastLine);
    return true;
  };
  try {
    await finished(parser.end(body), { readable: false });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const line = error.code === 'CSV_QUOTE_NOT_CLOSED' ? lastLine + 1 : header.line + Number(error.lines);
    throw new InputError(
      `${file}, line ${line}, column ${Number(error.index) + 1}: a quote is misplaced or never closed. ` +
        'Put quotes around the whole value, and double those inside it.',
    );
  }
  return table;
}

/** The cells of a line, or none if this delimiter does not fit it. */
function splitLine(line: string, delimiter: string): string[] {
  try {
    return parse(line.slice(0, MAX_HEADER_LENGTH), { delimiter, trim: true })[0] ?? [];
  } catch {
    return [];
  }
}
