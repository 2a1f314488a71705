import type { Statistic } from '../../engine/scenario/expectation.ts';
import { Streams } from '../../lib/time/random.ts';

const REPLICATES = 200;
/** Beyond this, more runs in a set hardly narrow the forecast, and only slow it down. */
const LARGEST_SET = 100;

/** The values must be such that higher is worse, since `worst` takes the highest. */
export function computeStatistic(values: readonly number[], over: Statistic): number {
  if (over === 'mean') return values.reduce((sum, value) => sum + value, 0) / values.length;
  const sorted = Float64Array.from(values).sort();
  const middle = (sorted.length - 1) / 2;
  if (over === 'worst') return sorted.at(-1) as number;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}

/**
 * Gives the value that the statistic of a further set of runs stays under, with this chance. The sets are
 * drawn from a Pólya urn, in which each value drawn is put back with a copy. That allows for how little a few
 * values say about their distribution, and assumes no shape for it, since one run in twenty may collapse.
 */
export function forecast(
  values: readonly number[],
  over: Statistic,
  setSize: number,
  chance: number,
): number {
  if (values.every((value) => value === values[0])) return values[0] as number;
  const random = Streams.fromSeed(0).for('forecast').random();
  const statistics = Float64Array.from({ length: REPLICATES }, () => {
    const drawn: number[] = [];
    while (drawn.length < Math.min(setSize, LARGEST_SET)) {
      const pick = Math.floor(random() * (values.length + drawn.length));
      drawn.push(values[pick] ?? (drawn[pick - values.length] as number));
    }
    return computeStatistic(drawn, over);
  }).sort();
  return statistics[Math.ceil(chance * REPLICATES) - 1] as number;
}
