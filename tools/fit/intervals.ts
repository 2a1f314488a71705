// 95% intervals that assume independent requests, and nothing about the shape of their distribution.

import { rankOf } from './quantiles.ts';

/** An end is absent where the sample is too small to bound it. */
export interface Interval {
  low?: number;
  high?: number;
}

const TAIL = 0.025;
const Z = 1.959964;

/** For the true quantile. How many values lie below it is binomial. */
export function quantileInterval(sorted: Float64Array, share: number): Interval {
  const n = sorted.length;
  const [fewest, most] = centralCounts(n, (count) => (((n - count) / (count + 1)) * share) / (1 - share));
  return { low: sorted[fewest - 1], high: sorted[most] };
}

/**
 * The ranks, from 1, between which a sample of `n` has the quantile of another sample of `m`, drawn alike.
 * How many of its values lie below that quantile is beta-binomial. 0 and `n` + 1 stand for no bound.
 */
export function predictionRanks(n: number, m: number, share: number): [number, number] {
  const rank = rankOf(share, m);
  const [fewest, most] = centralCounts(
    n,
    (count) => ((n - count) * (count + rank)) / ((count + 1) * (n - count + m - rank)),
  );
  return [fewest, most + 1];
}

/** The middle 95% of a count from 0 to `n`, given how much likelier each next count is. */
function centralCounts(n: number, nextRatio: (count: number) => number): [number, number] {
  const logs = new Float64Array(n + 1);
  for (let count = 0; count < n; count++)
    logs[count + 1] = (logs[count] as number) + Math.log(nextRatio(count));
  const peak = logs.reduce((a, b) => Math.max(a, b));
  let total = 0;
  const reached = logs.map((log) => {
    total += Math.exp(log - peak);
    return total;
  });
  return [
    reached.findIndex((sum) => sum > TAIL * total),
    reached.findIndex((sum) => sum >= (1 - TAIL) * total),
  ];
}

/** Wilson's, for a share that was seen among `n`. */
export function shareInterval(share: number, n: number): Required<Interval> {
  const spread = Z ** 2 / n;
  const centre = (share + spread / 2) / (1 + spread);
  const half = (Z * Math.sqrt((share * (1 - share) + spread / 4) / n)) / (1 + spread);
  return { low: share === 0 ? 0 : centre - half, high: share === 1 ? 1 : centre + half };
}
