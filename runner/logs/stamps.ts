// A stamp that is written to the second or the minute stands for that whole period.

import type { Jobs } from './jobs.ts';

const mix = (a: number, b: number): number => {
  const product = Math.imul(a ^ (a >>> 15), 0x85ebca6b) ^ Math.imul(b + 1, 0x9e3779b1);
  return Math.imul(product ^ (product >>> 13), 0xc2b2ae35) >>> 0;
};

/**
 * Spreads the rows that share a stamp evenly over its period, or gives nothing if none do. Their order comes from
 * their content, since tools that sort a file disagree on ties. Rows alike in `content` take turns with the
 * others, or the failures of each minute would look like an outage. `detail` orders those among themselves.
 */
export function spreadOverPeriod(
  stampsMs: Float64Array,
  periodMs: number,
  content: (ArrayLike<number> | undefined)[],
  detail: (row: number) => number,
): Float64Array | undefined {
  const byStamp = groups(stampsMs.keys(), (row) => stampsMs[row] as number);
  if (byStamp.size === stampsMs.length) return undefined;
  const timesMs = stampsMs.slice();
  const places = new Float64Array(stampsMs.length);
  for (const [stamp, rows] of byStamp) {
    if (rows.length === 1) continue;
    const seed = stamp / periodMs;
    const kinds = groups(rows, (row) =>
      content.reduce((hash, values) => mix(hash, values?.[row] ?? 0), seed),
    );
    for (const [hash, alike] of kinds) {
      alike.sort((a, b) => mix(seed, detail(a)) - mix(seed, detail(b)));
      for (const [turn, row] of alike.entries()) places[row] = (turn + hash / 2 ** 32) / alike.length;
    }
    rows.sort((a, b) => (places[a] as number) - (places[b] as number));
    for (const [place, row] of rows.entries()) timesMs[row] = stamp + (periodMs * place) / rows.length;
  }
  return timesMs;
}

/** Spreading may have put a retry before its attempt, so each job's times are dealt again in order. */
export function orderAttempts(timesMs: Float64Array, { firstRows, attempts }: Jobs): void {
  const retries = [...attempts.keys()].filter((row) => (attempts[row] as number) > 1);
  for (const [first, later] of groups(retries, (row) => firstRows[row] as number)) {
    const rows = [first, ...later];
    const times = Float64Array.from(rows, (row) => timesMs[row] as number).sort();
    for (const row of rows) timesMs[row] = times[(attempts[row] as number) - 1] as number;
  }
}

function groups(rows: Iterable<number>, keyOf: (row: number) => number): Map<number, number[]> {
  const found = new Map<number, number[]>();
  for (const row of rows) {
    const key = keyOf(row);
    if (!found.get(key)?.push(row)) found.set(key, [row]);
  }
  return found;
}
