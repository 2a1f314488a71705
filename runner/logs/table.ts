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
  private readonly kept: (Layout['columns'][number] & { cells: string[] })[];

  constructor(
    private readonly file: string,
    readonly layout: Layout,
    private readonly setting: Wanted['setting'],
    /** True for JSON and comma-separated files, which do not group thousands with a point. */
    readonly pointIsDecimal: boolean,
  ) {
    this.kept = layout.columns.map((column) => ({ ...column, cells: [] }));
  }

  addRow(line: number, cellAt: (index: number) => string | undefined): void {
    const kinds = this.kept.filter(({ role }) => role === 'kind').map(({ index }) => cleaned(cellAt(index)));
    if (kinds.length > 0 && this.layout.format.calls?.test(kinds.find(Boolean) ?? '') === false) {
      this.skipped++;
      return;
    }
    if (this.lines.push(line) > MAX_ROWS) throw new InputError(`${this.file}: the file ${TOO_MANY_ROWS}`);
    for (const { index, cells } of this.kept) cells.push(cleaned(cellAt(index)));
  }

  /** Each of a role's columns, in order of preference. */
  columns(role: Role): Column[] {
    return this.kept
      .filter((each) => each.role === role)
      .map(({ name, cells }) => this.toColumn(name, cells));
  }

  /** A role's columns as one, in which a row has the first value that it fills. */
  column(role: Role): Column | undefined {
    const all = this.columns(role);
    if (all.length < 2) return all[0];
    const { name } = all.find(({ cells }) => cells.some(Boolean)) ?? (all[0] as Column);
    return this.toColumn(
      name,
      this.lines.map((_, row) => all.find(({ cells }) => cells[row])?.cells[row] ?? ''),
    );
  }

  private toColumn(name: string, cells: string[]): Column {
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

function cleaned(cell = ''): string {
  const text = cell.trim();
  return NO_VALUE.test(text) ? '' : text;
}
