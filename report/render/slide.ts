import type { TopLevelSpec } from 'vega-lite';
import { PADDING } from '../figures/chart/theme.ts';
import { drawSvg } from './svg.ts';

/** Of a slide's PNG. */
export const SLIDE_PIXELS = 1920;

/** The same figure in the middle of the smallest 16:9 page that holds it. */
export async function onSlide(spec: TopLevelSpec): Promise<TopLevelSpec> {
  const { width, height } = await drawSvg(spec, { id: '', title: '', description: '' });
  const unit = Math.ceil(Math.max(width / 16, height / 9));
  const [across, down] = [(16 * unit - width) / 2 + PADDING, (9 * unit - height) / 2 + PADDING];
  const [left, top] = [Math.floor(across), Math.floor(down)];
  return { ...spec, padding: { left, right: 2 * across - left, top, bottom: 2 * down - top } };
}
