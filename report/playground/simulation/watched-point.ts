import { type Point, tableValue } from '../../../engine/results/point.ts';
import type { Scenario } from '../../../engine/scenario/schema.ts';

/**
 * The sweep point that is animated. Each key has the value that the user `asked` for, or else that of the first
 * figure. A figure that draws the whole sweep has none, and there the arms mostly differ at its far end.
 */
export function watchedPoint({ figures: [figure], sweep }: Scenario, asked: string[] = []): Point {
  const point = Object.entries(sweep).map(([path, values]) => {
    const drawn = figure?.at?.[path];
    return [
      path,
      values.find((value) => asked.includes(`${path}=${value}`)) ??
        values.find((value) => drawn !== undefined && tableValue(value) === tableValue(drawn)) ??
        values.at(figure?.form === 'sweep' ? -1 : 0),
    ];
  });
  return Object.fromEntries(point);
}
