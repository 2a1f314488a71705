// Token counts, and the rule for rows that have none.

import { median } from 'simple-statistics';
import type { Trace } from '../../engine/scenario/trace.ts';
import { type NumberStyle, readTokens } from './numbers.ts';
import { isFailure } from './statuses.ts';
import type { Table } from './table.ts';

export interface TokenCounts extends Pick<Trace, 'inputTokens' | 'outputTokens' | 'filled'> {
  cachedTokens?: Uint32Array;
  reasoningTokens?: Uint32Array;
  /** The input that each row itself states, or 0. */
  statedInput?: Uint32Array;
}

const SIDES = [
  { role: 'inputTokens', more: 'moreInput', part: 'cachedTokens' },
  { role: 'outputTokens', more: 'moreOutput', part: 'reasoningTokens' },
] as const;

/**
 * A row without a count is given the median of the rows that have one. So is a failed request that counts 0,
 * since a replay may serve it, and it would then be as long as any other.
 */
export function readCounts(table: Table, style: NumberStyle, statuses: Uint16Array): TokenCounts {
  const counts: TokenCounts = {};
  const filled = new Set<number>();
  for (const side of SIDES) {
    const { role, part } = side;
    const column = table.column(role);
    if (!column) continue;
    const { tokens, parts } = readSide(table, side, readTokens(column, style), style);
    const lacks = (row: number): boolean =>
      tokens[row] === 0 && (column.cells[row] === '' || isFailure(statuses[row] as number));
    const lacking = [...tokens.keys()].filter(lacks);
    if (lacking.length === tokens.length) continue;
    counts[role] = tokens;
    if (parts) counts[part] = parts;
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

/** All the tokens of the input or the output, and those among them that were cached or were reasoning. */
function readSide(
  table: Table,
  { more, part }: (typeof SIDES)[number],
  plain: Uint32Array,
  style: NumberStyle,
): { tokens: Uint32Array; parts?: Uint32Array } {
  const plus = (a: Uint32Array, b: Uint32Array): Uint32Array =>
    a.map((count, row) => count + (b[row] as number));
  let tokens = table
    .filled(more)
    .map((column) => readTokens(column, style))
    .reduce(plus, plain);
  const column = table.column(part);
  if (!column?.cells.some(Boolean)) return { tokens };
  const parts = readTokens(column, style);
  // A part that is often larger than its whole was counted apart from it.
  const larger = parts.filter((count, row) => count > (tokens[row] as number)).length;
  if (table.layout.format.mayCountApart && larger > 0.05 * parts.filter(Boolean).length)
    tokens = plus(tokens, parts);
  return { tokens, parts: parts.map((count, row) => Math.min(count, tokens[row] as number)) };
}
