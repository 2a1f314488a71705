import type { Point, SweptValue } from '../../../engine/results/point.ts';
import type { Scenario } from '../../../engine/scenario/schema.ts';

/**
 * The sweep point that is animated first, and at which the sliders rest: that of the first figure. One that
 * draws the whole sweep has none, and there the arms mostly differ at its far end.
 */
export function firstWatched({ figures: [figure], sweep }: Scenario): Point {
  const end = figure?.form === 'sweep' ? -1 : 0;
  const ends = Object.entries(sweep).map(([path, values]) => [path, values.at(end) as SweptValue]);
  return { ...Object.fromEntries(ends), ...figure?.at };
}
