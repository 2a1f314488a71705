import { InputError } from '../../lib/input/errors.ts';
import { isObject } from '../../lib/input/values.ts';
import { bareName, findHeader, mayBeWanted, type Wanted } from './columns.ts';
import { recordsOf } from './json-records.ts';
import { MAX_ROWS, TOO_MANY_ROWS } from './limits.ts';
import { Table, textOf } from './table.ts';

/** How deep a dotted name such as `response.usage.prompt_tokens` can reach. */
const MAX_DEPTH = 4;

/** A key, wherever it has been seen. */
interface Field {
  name: string;
  children: Map<string, Field>;
  /** By row, if it may be wanted. */
  cells?: string[];
}

/** The columns are the keys of all rows together, since a failed request lacks most of them. */
export function readJson(file: string, text: string, wanted: Wanted): Table {
  const isKept = mayBeWanted(wanted);
  const root: Field = { name: '', children: new Map() };
  const kept = new Map<string, string[]>();
  const lines: number[] = [];

  function collect(record: object, parent: Field, depth: number): void {
    for (const key in record) {
      let field = parent.children.get(key);
      if (!field) {
        const name = parent === root ? key : `${parent.name}.${key}`;
        // Rows may spell one key in several ways.
        if (isKept(name) && !kept.has(bareName(name))) kept.set(bareName(name), []);
        field = { name, children: new Map(), cells: kept.get(bareName(name)) };
        parent.children.set(key, field);
      }
      const given = record[key as keyof object] as unknown;
      const value = Array.isArray(given) ? fromList(key, given) : given;
      const isOpened = isObject(value) && depth < MAX_DEPTH;
      if (isOpened) collect(value, field, depth + 1);
      // An error counts as one whatever its keys are.
      if (field.cells && (!isOpened || key === 'error')) field.cells[lines.length] = textOf(value);
    }
  }
  for (const { line, record } of recordsOf(file, text)) {
    collect(record, root, 1);
    if (lines.push(line) > MAX_ROWS) throw new InputError(`${file}: the file ${TOO_MANY_ROWS}`);
  }
  if (lines.length === 0) throw new InputError(`${file}: the file has no rows.`);

  const names = [...new Map(namesUnder(root).map((name) => [bareName(name), name])).values()];
  const { layout } = findHeader(file, [{ line: lines[0] as number, cells: names }], wanted);
  const table = new Table(file, layout, wanted.setting, true);
  const columns = names.map((name) => kept.get(bareName(name)));
  for (const [row, line] of lines.entries()) table.addRow(line, (index) => columns[index]?.[row]);
  return table;
}

/** An inner key that is not wanted is left out, since it can be the user's own text. */
function namesUnder({ children }: Field, isTop = true): string[] {
  return [...children.values()].flatMap((field) => [
    ...(isTop || field.cells ? [field.name] : []),
    ...namesUnder(field, false),
  ]);
}

/** OpenTelemetry has lists for a span's attributes and events. Of the events, only an exception matters. */
function fromList(key: string, list: unknown[]): unknown {
  if (key === 'attributes') return attributesOf(list);
  if (key !== 'events') return list;
  const { attributes } = Object(list.findLast((event) => Object(event).name === 'exception'));
  return Array.isArray(attributes) ? attributesOf(attributes) : attributes;
}

/** OpenTelemetry lists them as `{ key, value: { intValue: 5 } }`. */
function attributesOf(list: unknown[]): object {
  return Object.fromEntries(
    list.map((entry) => {
      const { key, value } = Object(entry);
      return [typeof key === 'string' ? key : '', isObject(value) ? Object.values(value)[0] : value];
    }),
  );
}
