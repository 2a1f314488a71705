import { gammaln, mean, medianSorted, sampleStandardDeviation } from 'simple-statistics';
import { requireFinite } from './finite.ts';
import { studentQuantile } from './student.ts';

export interface Summary {
  n: number;
  mean: number;
  /** Absent for a single value, as are `low` and `high`. */
  sd?: number;
  median: number;
  min: number;
  max: number;
  /** A 95% interval for the median. */
  low?: number;
  high?: number;
}

const TAIL = 0.025;

/** With 5 values, even the whole range holds the median only 93.75% of the time. */
const MIN_FOR_RANKS = 6;

export function summarize(values: readonly number[]): Summary {
  const sorted = ascending(values);
  const n = sorted.length;
  const [min, max] = atRank(sorted, 1);
  // Summing equal values would add rounding errors, and give a constant a spread.
  if (min === max) {
    return { n, mean: min, median: min, min, max, ...(n > 1 && { sd: 0, low: min, high: min }) };
  }
  const sd = sampleStandardDeviation(sorted);
  const summary = { n, mean: mean(sorted), sd, median: medianSorted(sorted), min, max };
  const [low, high] = n >= MIN_FOR_RANKS ? rankInterval(sorted) : studentInterval(summary);
  return { ...summary, low, high };
}

/** The central 95% of single runs by nearest rank, which is the whole range for up to 40 runs. */
export function usualRange(values: readonly number[]): [number, number] {
  return atRank(ascending(values), Math.ceil(values.length * TAIL));
}

function ascending(values: readonly number[]): number[] {
  requireFinite(values);
  return values.toSorted((a, b) => a - b);
}

/** The values at a rank from each end, counting from 1. */
function atRank(sorted: readonly number[], rank: number): [number, number] {
  return [sorted[rank - 1] as number, sorted[sorted.length - rank] as number];
}

/** Assumes normal values, whose mean is their median. It holds the sample's median, which lies within 1 sd. */
function studentInterval({ n, mean, sd, min }: Summary & { sd: number }): [number, number] {
  const margin = (studentQuantile(1 - TAIL, n - 1) * sd) / Math.sqrt(n);
  return [min < 0 ? mean - margin : Math.max(0, mean - margin), mean + margin];
}

/**
 * The median lies below the value at rank k with probability P(Binomial(n, 1/2) < k), whatever the
 * distribution. No rank gives exactly 2.5%, so interpolate between two as Hettmansperger and Sheather do.
 */
function rankInterval(sorted: readonly number[]): [number, number] {
  const n = sorted.length;
  let [rank, missed] = [0, 0];
  while (missed + chanceOfHeads(rank, n) <= TAIL) missed += chanceOfHeads(rank++, n);
  const share = (TAIL - missed) / chanceOfHeads(rank, n);
  const weight = ((n - rank) * share) / (rank + (n - 2 * rank) * share);
  const [outerLow, outerHigh] = atRank(sorted, rank);
  const [innerLow, innerHigh] = atRank(sorted, rank + 1);
  return [outerLow + weight * (innerLow - outerLow), outerHigh + weight * (innerHigh - outerHigh)];
}

/** It works in logarithms, because 2^-n underflows past about 1,000 tosses. */
function chanceOfHeads(heads: number, tosses: number): number {
  return Math.exp(gammaln(tosses + 1) - gammaln(heads + 1) - gammaln(tosses - heads + 1) - tosses * Math.LN2);
}
