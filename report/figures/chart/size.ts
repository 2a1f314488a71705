import type { Frame } from '../../text/frame.ts';

/** For an upright axis with its title. */
export const AXIS_GUTTER = 84;
/** For half of a level axis's last label. */
const RIGHT_MARGIN = 20;

/** The width of each of `columns` plots that are `gap` apart. */
export function plotWidth({ width }: Frame, gutter: number, columns = 1, gap = 0): number {
  return Math.floor((width - RIGHT_MARGIN - gutter - gap * (columns - 1)) / columns);
}

/** How many panels go in a row: up to three, but four make a square. */
export function columnsFor(panels: number): number {
  return panels === 4 ? 2 : Math.min(3, panels);
}
