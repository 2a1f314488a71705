import { InputError } from '../../lib/input/errors.ts';
import { isNumberOrDate, type Layout, type Wanted } from './columns.ts';
import type { Role } from './formats.ts';
import { MAX_ROWS, TOO_MANY_ROWS } from './limits.ts';

export interface Column {
  name: string;
  /** Empty where the row has no value. */
  cells: string[];
  /** The error for a cell. `problem` continues a sentence that starts with the cell's text. */
  errorAt(row: number, problem: string): InputError;
  setting: Wanted['setting'];
}

const NO_VALUE = /^(?:null|none|nan|n\/?a|\\N)$/i;

/** The wanted cells as text. They are kept whole because a late cell can settle how to read an early one. */
export class Table {
  readonly lines: number[] = [];
  /** Rows that are no call to a model, such as a database's spans. */
  skipped = 0;
  private readonly columns: { role: Role; name: string; indices: number[]; cells: string[] }[];

  constructor(
    private readonly file: string,
    readonly layout: Layout,
    private readonly setting: Wanted['setting'],
    /** True for JSON and comma-separated files, which do not group thousands with a point. */
    readonly pointIsDecimal: boolean,
  ) {
    this.columns = layout.columns
      .filter(({ role }, position) => role !== layout.columns[position - 1]?.role)
      .map(({ role, name }) => {
        const indices = layout.columns.filter((column) => column.role === role).map(({ index }) => index);
        return { role, name, indices, cells: [] };
      });
  }

  addRow(line: number, cellAt: (index: number) => string | undefined): void {
    const kind = this.columns.find(({ role }) => role === 'kind');
    if (kind && this.layout.format.calls?.test(firstValue(kind.indices, cellAt)) === false) {
      this.skipped++;
      return;
    }
    if (this.lines.push(line) > MAX_ROWS) throw new InputError(`${this.file}: the file ${TOO_MANY_ROWS}`);
    for (const { indices, cells } of this.columns) cells.push(firstValue(indices, cellAt));
  }

  column(role: Role): Column | undefined {
    const column = this.columns.find((each) => each.role === role);
    if (!column) return undefined;
    const { name, cells } = column;
    const errorAt = (row: number, problem: string): InputError => {
      const text = cells[row] ?? '';
      // Any other text could be a prompt, a key or a name that has slipped into this column.
      const shown = isNumberOrDate(text) ? JSON.stringify(text) : 'the value';
      const sentence =
        text === '' ? 'the value is missing. Fill it in or remove the row.' : `${shown} ${problem}`;
      return new InputError(`${this.file}, line ${this.lines[row]}, column "${name}": ${sentence}`);
    };
    return { name, cells, errorAt, setting: this.setting };
  }
}

function firstValue(indices: number[], cellAt: (index: number) => string | undefined): string {
  for (const index of indices) {
    const text = cellAt(index)?.trim();
    if (text && !NO_VALUE.test(text)) return text;
  }
  return '';
}
