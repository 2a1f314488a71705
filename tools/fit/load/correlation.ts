// Whether two series rise and fall together by more than chance.

import { sampleCorrelation } from 'simple-statistics';
import { ascending, countUpTo } from '../quantiles.ts';

export const FEWEST = 12;
/** This is evidence however smooth the two series are. */
export const STRONG = 0.7;
/** Less than this can come from the requests' own sizes, which shape both series a little. */
const WEAK = 0.3;
const DEVIATIONS = 3.5;

/** Spearman's. It is 0 for a short or a constant series. */
export function rankCorrelation(a: number[], b: number[]): number {
  return a.length < FEWEST ? 0 : sampleCorrelation(ranks(a), ranks(b)) || 0;
}

/** Neighbours in a series are alike, so it counts for fewer points than it has (Bartlett's correction). */
export function goTogether(a: number[], b: number[]): boolean {
  const correlation = rankCorrelation(a, b);
  const memory = (series: number[]): number => rankCorrelation(series.slice(1), series.slice(0, -1));
  const shared = Math.max(0, memory(a) * memory(b));
  const points = (a.length * (1 - shared)) / (1 + shared);
  return correlation >= STRONG || (correlation >= WEAK && correlation * Math.sqrt(points) >= DEVIATIONS);
}

/** Equal values share a rank, or their order in time would pass for a trend. */
function ranks(values: number[]): number[] {
  const sorted = ascending(values.map((value) => Math.fround(value)));
  return values.map((value) => countUpTo(sorted, Math.fround(value)));
}
