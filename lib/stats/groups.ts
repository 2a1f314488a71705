import { ckmeans, mean, sampleStandardDeviation } from 'simple-statistics';
import { requireFinite } from './finite.ts';

interface Cluster {
  n: number;
  mean: number;
}

// The thresholds are set by the simulations in groups.test.ts.
/** Fewer runs than this, or than this share of them, are outliers rather than a group. */
const MIN_GROUP = 3;
const MIN_GROUP_SHARE = 0.05;
/** The empty gap between the groups, in their standard deviations added together. */
const MIN_GAP_IN_SPREADS = 2.5;
/** The gap as a share of the larger mean. Closer groups are still described well by their average. */
const MIN_RELATIVE_GAP = 0.2;
/** The gap in steps of a count, which leaves gaps between its values anyway. */
const MIN_GAP_IN_STEPS = 3.5;

/** The two groups that runs fall into, if they lie so far apart that no average describes them. */
export function twoGroups(values: readonly number[]): { lower: Cluster; upper: Cluster } | undefined {
  requireFinite(values);
  const smallest = Math.max(MIN_GROUP, MIN_GROUP_SHARE * values.length);
  if (values.length < 2 * smallest) return undefined;
  const [below = [], above = []] = ckmeans([...values], 2);
  if (Math.min(below.length, above.length) < smallest) return undefined;

  const lower = { n: below.length, mean: mean(below) };
  const upper = { n: above.length, mean: mean(above) };
  const gap = (above[0] as number) - (below.at(-1) as number);
  const needed = Math.max(
    MIN_GAP_IN_SPREADS * (sampleStandardDeviation(below) + sampleStandardDeviation(above)),
    MIN_RELATIVE_GAP * Math.max(Math.abs(lower.mean), Math.abs(upper.mean)),
    MIN_GAP_IN_STEPS * smallestStep([...below, ...above]),
  );
  return gap > needed ? { lower, upper } : undefined;
}

/** A share or a cost is often a scaled count, whose step shows only as the least distance between values. */
function smallestStep(sorted: readonly number[]): number {
  if (sorted.every(Number.isInteger)) return 1;
  const distances = sorted.slice(1).map((value, index) => value - (sorted[index] as number));
  return Math.min(1, ...distances.filter((distance) => distance > 0));
}
