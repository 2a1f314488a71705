import { groupRows, pooledShare, valuesOf } from '../results/groups.ts';
import type { WarningValues } from '../results/manifest-warnings.ts';
import type { Row } from '../results/tables.ts';

/** Finds the arm and sweep point at which the horizon left the most work open, if it cut any run short. */
export function horizonCut(runs: readonly Row<'runs'>[]): WarningValues<'horizon'> | undefined {
  const [worst, ...others] = groupRows(runs)
    .map(({ arm, point, rows }) => ({
      arm,
      point,
      cut: valuesOf(rows, 'cut_at_ms').length,
      horizonMs: valuesOf(rows, 'cut_at_ms')[0] ?? 0,
      runs: rows.length,
      open: pooledShare(rows, 'pending'),
      ...(rows.some((row) => row.cut_at_ms !== undefined && row.abandoned_tokens) && { abandoned: true }),
    }))
    .filter(({ cut }) => cut > 0)
    .sort((a, b) => b.open - a.open);
  return worst && { ...worst, more: others.length };
}
