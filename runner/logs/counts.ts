// Token counts, and the rule for rows that have none.

import { median } from 'simple-statistics';
import type { Trace } from '../../engine/scenario/trace.ts';
import { type NumberStyle, readTokens } from './numbers.ts';
import { SUCCEEDED, UNREADABLE } from './status-codes.ts';
import type { Table } from './table.ts';

export type TokenCounts = Pick<Trace, 'inputTokens' | 'outputTokens' | 'filled'> & {
  /** The input that each row itself states, or 0. */
  statedInput?: Uint32Array;
};

/**
 * A row without a count is given the median of the rows that have one. So is a failed request that counts 0,
 * since a replay may serve it, and it would then be as long as any other.
 */
export function readCounts(table: Table, style: NumberStyle, statuses: Uint16Array): TokenCounts {
  const counts: TokenCounts = {};
  const filled = new Set<number>();
  for (const role of ['inputTokens', 'outputTokens'] as const) {
    const column = table.column(role);
    if (!column) continue;
    const tokens = readTokens(column, style);
    const lacks = (row: number): boolean =>
      column.cells[row] === '' ||
      (tokens[row] === 0 && statuses[row] !== SUCCEEDED && statuses[row] !== UNREADABLE);
    const lacking = [...tokens.keys()].filter(lacks);
    if (lacking.length === tokens.length) continue;
    counts[role] = tokens;
    if (role === 'inputTokens') counts.statedInput = tokens.slice();
    if (lacking.length === 0) continue;
    const usual = Math.round(median([...tokens.filter((_, row) => !lacks(row))]));
    for (const row of lacking) {
      tokens[row] = usual;
      filled.add(row);
    }
    counts.filled = { ...counts.filled, rows: filled.size, [role]: usual };
  }
  return counts;
}
