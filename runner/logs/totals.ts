// A spreadsheet's row of totals would be read as one huge request.

import { InputError } from '../../lib/input/errors.ts';
import { isNumber, type NumberStyle, numberReader } from './numbers.ts';
import type { Table } from './table.ts';

const LABEL = /^(?:(?:grand |sub ?)?totals?|sum|average|mean):?$/i;
/** With fewer rows above it, a request could equal their sum by chance. */
const MIN_ROWS = 5;

function refuse(file: string, line: number): never {
  throw new InputError(`${file}, line ${line}: this is a row of totals, not a request. Remove it.`);
}

/** `time` is the row's own. A row that has one is a request, whatever its first cell says. */
export function checkLabel(file: string, line: number, cells: string[], time = ''): void {
  if (!/\d/.test(time) && LABEL.test(cells.find(Boolean) ?? '')) refuse(file, line);
}

/** With no label, it is a last row with no time whose every number is the sum of its column. */
export function checkLastRow(table: Table, style: NumberStyle): void {
  const last = table.lines.length - 1;
  if (last < MIN_ROWS || table.filled('time').some(({ cells }) => /\d/.test(cells[last] as string))) return;
  const sums = (['inputTokens', 'outputTokens', 'latency'] as const)
    .flatMap((role) => table.filled(role).map((column) => ({ column, isCount: role !== 'latency' })))
    .filter(({ column }) => isNumber(column.cells[last] as string))
    .map(({ column, isCount }) => {
      const numberAt = numberReader(column, style, isCount);
      const above = column.cells.reduce(
        (sum, cell, row) => (cell && row < last ? sum + numberAt(row) : sum),
        0,
      );
      return above > 0 && Math.abs(numberAt(last) / above - 1) < 0.001;
    });
  if (sums.length > 0 && sums.every(Boolean)) refuse(table.file, table.lines[last] as number);
}
