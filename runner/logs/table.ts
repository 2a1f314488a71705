import { InputError } from '../../lib/input/errors.ts';
import { isNumberOrDate, type Layout, type Wanted } from './columns.ts';
import { parseJson } from './json-records.ts';
import { MAX_ROWS, TOO_MANY_ROWS } from './limits.ts';
import type { Role } from './roles.ts';

export interface Column {
  name: string;
  /** Empty where the row has no value. */
  cells: string[];
  /** The error for a cell. `problem` continues a sentence that starts with the cell's text. */
  errorAt(row: number, problem: string): InputError;
  setting: Wanted['setting'];
}

type Source = Layout['columns'][number];

const NO_VALUE = /^(?:null|none|nan|n\/?a|\\N)$/i;
const NO_CHAT = /embed|rerank|moderation|count_tokens/i;
/** Helicone writes an id of zeros. */
const NO_HIT = /^(?:false|f|no|[0-]*)$/i;
const SIEVES: Role[] = ['kind', 'target', 'cacheHit'];

/** The wanted cells as text. They are kept whole because a late cell can settle how to read an early one. */
export class Table {
  readonly lines: number[] = [];
  /** Rows that are no chat with the provider, such as a database's spans. */
  skipped = 0;
  private readonly kept: (Source & { cells: string[] })[];
  private readonly sieves: Source[][];
  private hasChat = false;

  constructor(
    readonly file: string,
    readonly layout: Layout,
    private readonly setting: Wanted['setting'],
    /** True for JSON and comma-separated files, which do not group thousands with a point. */
    readonly pointIsDecimal: boolean,
  ) {
    const { columns } = layout;
    this.kept = columns.filter(({ role }) => !SIEVES.includes(role)).map((each) => ({ ...each, cells: [] }));
    this.sieves = SIEVES.map((sieve) => columns.filter(({ role }) => role === sieve));
  }

  addRow(line: number, cellAt: (index: number) => string | undefined): void {
    const { calls, missing } = this.layout.format;
    let inner: unknown;
    const read = ({ role, index, path }: Source): string => {
      let cell = cellAt(index);
      if (cell && path) {
        inner ??= parseJson(cell) ?? {};
        cell = textOf(path.reduce((value, key) => Object(value)[key], inner));
      }
      const text = cell?.trim() ?? '';
      return NO_VALUE.test(text) || (text === missing && role !== 'status') ? '' : text;
    };
    const [kinds, targets, hits] = this.sieves as [Source[], Source[], Source[]];
    const isChat = !targets.some((source) => NO_CHAT.test(read(source)));
    if (
      (kinds.length > 0 && calls?.test(kinds.map(read).find(Boolean) ?? '') === false) ||
      hits.some((source) => !NO_HIT.test(read(source))) ||
      (this.hasChat && !isChat)
    ) {
      this.skipped++;
      return;
    }
    // Embeddings are kept until a chat shows up, since a file of nothing else is meant to be their traffic.
    if (isChat && !this.hasChat) {
      this.hasChat = true;
      this.skipped += this.lines.splice(0).length;
      for (const { cells } of this.kept) cells.length = 0;
    }
    if (this.lines.push(line) > MAX_ROWS) throw new InputError(`${this.file}: the file ${TOO_MANY_ROWS}`);
    for (const source of this.kept) source.cells.push(read(source));
  }

  /** Each of a role's columns that some row fills, in order of preference. */
  filled(role: Role): Column[] {
    return this.kept
      .filter((each) => each.role === role && each.cells.some(Boolean))
      .map(({ name, cells }) => this.toColumn(name, cells));
  }

  /** A role's columns as one, in which a row has the first value that it fills. */
  column(role: Role): Column | undefined {
    const all = this.filled(role);
    const first = all[0] ?? this.kept.find((each) => each.role === role);
    if (!first) return undefined;
    const merged = (_: string, row: number): string => all.find(({ cells }) => cells[row])?.cells[row] ?? '';
    return this.toColumn(first.name, all.length > 1 ? first.cells.map(merged) : first.cells);
  }

  toColumn(name: string, cells: string[]): Column {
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

/** A JSON value as a cell. A list or an object only shows whether it holds anything. */
export function textOf(value: unknown): string {
  if (typeof value !== 'object' || !value) return String(value ?? '');
  return Object.values(value).some(Boolean) ? '[…]' : '';
}
