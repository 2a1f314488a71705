// Token counts, and the rule for rows that have none.

import { median } from 'simple-statistics';
import { formatNumber } from '../../lib/results/format.ts';
import { type NumberStyle, readTokens } from './numbers.ts';
import { SUCCEEDED, UNREADABLE } from './statuses.ts';
import type { Table } from './table.ts';

export interface Counts {
  inputTokens?: Uint32Array;
  outputTokens?: Uint32Array;
  notes: string[];
}

/**
 * A row without a count is given the median of the rows that have one. So is a failed request that counts 0,
 * since a replay may serve it, and it would then be as long as any other.
 */
export function readCounts(table: Table, style: NumberStyle, statuses: Uint16Array): Counts {
  const counts: Counts = { notes: [] };
  const filled = new Set<number>();
  const given: string[] = [];
  for (const [role, word] of [
    ['inputTokens', 'input'],
    ['outputTokens', 'output'],
  ] as const) {
    const column = table.column(role);
    if (!column) continue;
    const tokens = readTokens(column, style);
    const lacks = (row: number): boolean =>
      column.cells[row] === '' ||
      (tokens[row] === 0 && statuses[row] !== SUCCEEDED && statuses[row] !== UNREADABLE);
    const lacking = [...tokens.keys()].filter(lacks);
    if (lacking.length === tokens.length) continue;
    counts[role] = tokens;
    if (lacking.length === 0) continue;
    const usual = Math.round(median([...tokens.filter((_, row) => !lacks(row))]));
    for (const row of lacking) {
      tokens[row] = usual;
      filled.add(row);
    }
    given.push(`${formatNumber(usual)} ${word}`);
  }
  if (filled.size > 0) {
    const rows =
      filled.size === 1
        ? '1 row without a token count was'
        : `${formatNumber(filled.size)} rows without a token count were`;
    counts.notes.push(`${rows} given the median of the others: ${given.join(' and ')} tokens.`);
  }
  return counts;
}
