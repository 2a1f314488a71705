/** Finds the text of a figure that a reader could not read. */
import { Bounds, Marks } from 'vega';
import type { TopLevelSpec } from 'vega-lite';
import { layOut } from '../render/scene.ts';
import { withoutDirection } from '../text/direction.ts';

type Position = [number, number];
type Box = { x1: number; y1: number; x2: number; y2: number };

interface Label {
  text: string;
  /** In order around the label, which may be rotated. */
  corners: Position[];
  /** The canvas, and every clipping group that holds the label. */
  frames: Box[];
  truncated: boolean;
}

/** Pixels. Vega rounds positions, so neighbours that only touch can cross by this much. */
const TOLERANCE = 1;

/** One sentence for each text that is clipped, shortened or overlaps another. A sound figure has none. */
export async function layoutProblems(spec: TopLevelSpec): Promise<string[]> {
  const { view, root } = await layOut(spec);
  const [width, height, x, y] = (await view.toSVG())
    .match(/viewBox="0 0 (\S+) (\S+)".*?translate\(([^,]+),([^)]+)\)/)
    .slice(1)
    .map(Number);
  view.finalize();
  const labels = labelsIn(root, [x, y], [{ x1: 0, y1: 0, x2: width, y2: height }]);
  return labels.flatMap((label, index) => [
    ...(isClipped(label) ? [`"${label.text}" is clipped`] : []),
    ...(label.truncated ? [`"${label.text}" is shortened`] : []),
    ...labels
      .slice(index + 1)
      .filter((other) => overlap(label.corners, other.corners))
      .map((other) => `"${label.text}" overlaps "${other.text}"`),
  ]);
}

function labelsIn(mark, [x, y]: Position, outerFrames: Box[]): Label[] {
  const frameOf = ({ width, height }, x1: number, y1: number) => ({
    x1,
    y1,
    x2: x1 + width,
    y2: y1 + height,
  });
  const frames = mark.clip ? [...outerFrames, frameOf(mark.group, x, y)] : outerFrames;
  if (mark.marktype === 'text')
    return mark.items.filter(isVisible).map((item) => labelOf(item, [x, y], frames));
  if (mark.marktype !== 'group') return [];
  return mark.items.flatMap((group) => {
    const origin: Position = [x + (group.x ?? 0), y + (group.y ?? 0)];
    const inner = group.clip ? [...frames, frameOf(group, ...origin)] : frames;
    return group.items.flatMap((child) => labelsIn(child, origin, inner));
  });
}

const textOf = (item) =>
  withoutDirection([item.text ?? ''].flat().join(' '))
    .replaceAll('\n', ' ')
    .trim();

// Vega hides the axis labels that it thins out by making them transparent.
const isVisible = (item) => item.opacity !== 0 && textOf(item) !== '';

function labelOf(item, [x, y]: Position, frames: Box[]): Label {
  const ROTATED_CORNERS = 2;
  const points = Marks.text.bound(new Bounds(), { ...item, angle: item.angle ?? 0 }, ROTATED_CORNERS);
  const unrotated = Marks.text.bound(new Bounds(), { ...item, angle: 0 });
  return {
    text: textOf(item),
    corners: [0, 2, 6, 4].map((at) => [x + points[at], y + points[at + 1]]),
    frames,
    truncated: item.limit > 0 && unrotated.width() >= item.limit,
  };
}

function isClipped({ corners, frames }: Label): boolean {
  return frames.some(({ x1, y1, x2, y2 }) =>
    corners.some(([x, y]) => Math.max(x1 - x, x - x2, y1 - y, y - y2) > TOLERANCE),
  );
}

/** Two rectangles overlap unless their shadows part along the direction of one of their sides. */
function overlap(a: Position[], b: Position[]): boolean {
  return [a, b].every(([[x0, y0], [x1, y1]]) => {
    const side = Math.atan2(y1 - y0, x1 - x0);
    return [side, side + Math.PI / 2].every((angle) => {
      const [ofA, ofB] = [a, b].map((corners) =>
        corners.map(([x, y]) => x * Math.cos(angle) + y * Math.sin(angle)),
      );
      return Math.min(Math.max(...ofA) - Math.min(...ofB), Math.max(...ofB) - Math.min(...ofA)) > TOLERANCE;
    });
  });
}
