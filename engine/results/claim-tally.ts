import { type ClaimSource, SOURCES, VERDICTS } from './claim.ts';
import type { ClaimRow } from './tables.ts';

export interface ClaimTally {
  /** Absent for the claims of a folder that did not record it. */
  source?: ClaimSource;
  kind: 'numbers' | 'statements';
  total: number;
  verdicts: Record<ClaimRow['verdict'], number>;
}

/** Each source apart, and its published numbers apart from its statements. */
export function tallyClaims(rows: readonly ClaimRow[]): ClaimTally[] {
  const counted = countedOnce(rows);
  return [...SOURCES, undefined].flatMap((source) =>
    (['numbers', 'statements'] as const).flatMap((kind) => {
      const own = counted.filter(
        (row) => row.source === source && (row.published !== undefined) === (kind === 'numbers'),
      );
      if (own.length === 0) return [];
      const counts = VERDICTS.map((verdict) => [
        verdict,
        own.filter((row) => row.verdict === verdict).length,
      ]);
      return { source, kind, total: own.length, verdicts: Object.fromEntries(counts) };
    }),
  );
}

/** Several published runs of one set-up are one claim, which fares as the worst of them does. */
export function countedOnce(rows: readonly ClaimRow[]): ClaimRow[] {
  const worst = new Map<string, ClaimRow>();
  for (const row of rows) {
    const key = JSON.stringify([row.experiment, row.repeat_of ?? row.id]);
    const other = worst.get(key);
    if (!other || VERDICTS.indexOf(row.verdict) > VERDICTS.indexOf(other.verdict)) worst.set(key, row);
  }
  return [...worst.values()];
}
