import { stringify } from 'csv-stringify/sync';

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
