import { recolour } from '../figures/chart/recolour.ts';

const PAINT = / (fill|stroke)="(#[0-9a-f]{6}|white)"/g;

/** Rules that give the inline figures of `markup` the dark theme, so that a page holds each figure once. */
export function darkCss(markup: string): string {
  const rules = [...markup.matchAll(PAINT)].map(
    ([, paint, colour = '']) => `svg [${paint}="${colour}"]{${paint}:${recolour(colour, 'dark')}}`,
  );
  return [...new Set(rules)].join('\n');
}
