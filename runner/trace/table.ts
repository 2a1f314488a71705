import { InputError } from '../../lib/input/errors.ts';
import type { Layout, Role } from './columns.ts';
import { MAX_ROWS, TOO_MANY_ROWS } from './limits.ts';

export interface Column {
  cells: string[];
  /** The error for a cell. `problem` continues a sentence that starts with the cell's text. */
  errorAt(row: number, problem: string): InputError;
}

/** The wanted cells as text. They are kept whole because a late cell can settle how to read an early one. */
export class Table {
  readonly lines: number[] = [];
  private readonly cells: string[][];

  constructor(
    private readonly file: string,
    readonly layout: Layout,
    /** True for JSON and comma-separated files, which do not group thousands with a point. */
    readonly pointIsDecimal: boolean,
  ) {
    this.cells = layout.columns.map(() => []);
  }

  addRow(line: number, cellOf: (column: Layout['columns'][number]) => string | undefined): void {
    if (this.lines.push(line) > MAX_ROWS) throw new InputError(`${this.file}: the trace ${TOO_MANY_ROWS}`);
    for (const [position, column] of this.layout.columns.entries()) {
      this.cells[position]?.push(cellOf(column)?.trim() ?? '');
    }
  }

  column(role: Role): Column | undefined {
    const position = this.layout.columns.findIndex((column) => column.role === role);
    const [column, cells] = [this.layout.columns[position], this.cells[position]];
    if (!column || !cells) return undefined;
    const errorAt = (row: number, problem: string): InputError => {
      const text = cells[row] ?? '';
      const shown = JSON.stringify(text.length > 50 ? `${text.slice(0, 50)}…` : text);
      const sentence =
        text === '' ? 'the value is missing. Fill it in or remove the row.' : `${shown} ${problem}`;
      return new InputError(`${this.file}, line ${this.lines[row]}, column "${column.name}": ${sentence}`);
    };
    return { cells, errorAt };
  }
}
