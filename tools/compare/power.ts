import { type Difference, MIN_RUNS } from '../../lib/stats/difference.ts';
import { studentQuantile } from '../../lib/stats/student.ts';

const ALPHA = 0.05;
const POWER = 0.8;
const STEP = 5;
const MOST_RUNS = 10_000;

/** About how many paired runs detect a difference of this size and spread 4 times in 5, in a family of tests. */
export function runsToDetect({ n, difference, standardError }: Difference, familySize: number): number {
  const sd = standardError * Math.sqrt(n);
  const isEnough = (runs: number): boolean =>
    Math.abs(difference) >=
    ((studentQuantile(1 - ALPHA / familySize / 2, runs - 1) + studentQuantile(POWER, runs - 1)) * sd) /
      Math.sqrt(runs);
  let runs = Math.max(MIN_RUNS, STEP * Math.ceil((n + 1) / STEP));
  while (runs < MOST_RUNS && !isEnough(runs)) runs += runs < 200 ? STEP : 10 * STEP;
  return runs;
}
