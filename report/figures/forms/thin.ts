/**
 * At most `most` of a line's points, in their order: its two ends, and the lowest and the highest in each of
 * some equal stretches of the axis. Taking every nth point instead could drop the one at which an arm collapses.
 * `across` is a point's place along the axis, from 0 to 1.
 */
export function thin<T>(
  points: T[],
  most: number,
  across: (point: T) => number,
  height: (point: T) => number,
): T[] {
  if (points.length <= most) return points;
  const stretches = Math.floor((most - 2) / 2);
  const extremes = new Map<number, [lowest: T, highest: T]>();
  for (const point of points) {
    const stretch = Math.min(stretches - 1, Math.floor(across(point) * stretches));
    const [lowest, highest] = extremes.get(stretch) ?? [point, point];
    extremes.set(stretch, [
      height(point) < height(lowest) ? point : lowest,
      height(point) > height(highest) ? point : highest,
    ]);
  }
  const kept = new Set([points[0], points.at(-1), ...[...extremes.values()].flat()]);
  return points.filter((point) => kept.has(point));
}
