import type { Size } from '../../engine/results/figure.ts';

/** The room that a figure and its text have. */
export interface Frame {
  /** Of the figure, inside its padding. */
  width: number;
  /** What an upright axis keeps of its length on a page. */
  heightScale: number;
}

/** Text has one size in pixels, so a slide's narrower frame enlarges it on the screen. */
export const FRAMES: Record<Size, Frame> = {
  page: { width: 920, heightScale: 1 },
  slide: { width: 840, heightScale: 0.7 },
};
