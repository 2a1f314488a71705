import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import { findHeader, keyOf } from './columns.ts';
import { MAX_HEADER_LINE } from './limits.ts';
import { Table } from './table.ts';

/** How deep a dotted name such as `response.usage.prompt_tokens` can reach. */
const MAX_DEPTH = 4;

/** Only a comment can be a title here: any other text may be a damaged row. */
const isContent = (line: string): boolean => !/^\s*(?:$|#|\/\/)/.test(line);

/** True for a JSON array too, so that it is told to have one object a line. */
export function isJson(text: string): boolean {
  return /^(?:\{|\[\s*(?:\{|$))/.test(text.split('\n', MAX_HEADER_LINE).find(isContent)?.trim() ?? '');
}

export function readJsonLines(file: string, text: string, named: TraceOptions['columns']): Table {
  const lines = text.split('\n');
  const fieldsOn = (index: number): [string, string][] => {
    try {
      const record: unknown = JSON.parse(lines[index] as string);
      if (!isObject(record)) throw new Error('not an object');
      return flatten(record, '', 1);
    } catch (error) {
      throw new InputError(
        `${file}, line ${index + 1}: each line must be one JSON object (${messageOf(error)}).`,
      );
    }
  };

  const first = lines.findIndex(isContent);
  const { layout } = findHeader(
    file,
    [{ line: first + 1, cells: fieldsOn(first).map(([name]) => name) }],
    named,
  );
  const table = new Table(file, layout, true);
  for (const [index, line] of lines.entries()) {
    if (index < first || line.trim() === '') continue;
    const fields = fieldsOn(index);
    table.addRow(index + 1, ({ name }) => {
      const field =
        fields.find(([key]) => key === name) ?? fields.find(([key]) => keyOf(key) === keyOf(name));
      return field?.[1];
    });
  }
  return table;
}

function flatten(record: object, prefix: string, depth: number): [string, string][] {
  return Object.entries(record).flatMap(([key, value]): [string, string][] => {
    if (isObject(value) && depth < MAX_DEPTH) return flatten(value, `${prefix}${key}.`, depth + 1);
    return [[prefix + key, typeof value === 'object' && value !== null ? '[…]' : String(value ?? '')]];
  });
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
