/**
 * Replaces text by its outlines, since slide programs ignore embedded fonts and seldom shape Arabic.
 * Each glyph is stored once, and an unpainted copy of the text stays for search.
 */

import type { Glyph } from 'fontkit';
import { withoutDirection } from '../text/direction.ts';
import { nearestWeight } from '../text/font.ts';
import { unescapeXml } from '../text/markup.ts';
import { lacksGlyphs, typeset, UNITS_PER_EM } from './typeset.ts';

export const SEARCHABLE_TEXT = /<text fill="none"[^>]*>[^<]*<\/text>/g;

const SHARE_LEFT_OF_ANCHOR: Record<string, number> = { middle: 0.5, end: 1 };

export function outlineText(markup: string): string {
  const glyphIds = new Map<string, string>();
  const idOf = (path: string): string => {
    glyphIds.set(path, glyphIds.get(path) ?? `g${glyphIds.size}`);
    return glyphIds.get(path) as string;
  };

  const outline = (element: string, attributes: string, content: string): string => {
    const read = (name: string): string | undefined => attributes.match(` ${name}="([^"]*)"`)?.[1];
    const line = typeset(unescapeXml(content), nearestWeight(read('font-weight')));
    // A name in another script stays live text, which the viewer's own fonts can show.
    if (lacksGlyphs(line)) return element;

    const fontSize = Number.parseFloat(read('font-size') ?? '0');
    const scale = fontSize / UNITS_PER_EM;
    const left = (-line.width * scale * (SHARE_LEFT_OF_ANCHOR[read('text-anchor') ?? ''] ?? 0)).toFixed(2);
    const baseline = read('y') ?? 0;
    const uses = line.glyphs
      .filter(({ glyph }) => glyph.path.commands.length > 0)
      .map(
        ({ glyph, x, y }) => `<use xlink:href="#${idOf(pathOf(glyph))}" x="${x}"${y ? ` y="${y}"` : ''}/>`,
      );
    // A halo's stroke would otherwise shrink with the glyphs.
    const halo = read('stroke') ? ` stroke-width="${Number(read('stroke-width') ?? 1) / scale}"` : '';
    return (
      `<g${attributes.replace(/ (y|text-anchor|font-[a-z]+)="[^"]*"/g, '')}>` +
      `<g transform="matrix(${scale} 0 0 ${-scale} ${left} ${baseline})"${halo}>${uses.join('')}</g>` +
      `<text fill="none" stroke="none" x="${left}" y="${baseline}" font-size="${fontSize}">` +
      `${withoutDirection(content)}</text></g>`
    );
  };

  const body = markup.replace(/<text([^>]*)(?<!\/)>([^<]*)<\/text>/g, outline);
  const glyphs = [...glyphIds].map(([path, id]) => `<path id="${id}" d="${path}"/>`);
  return `<defs>${glyphs.join('')}</defs>${body}`;
}

const LETTERS: Record<string, string> = {
  moveTo: 'm',
  lineTo: 'l',
  quadraticCurveTo: 'q',
  bezierCurveTo: 'c',
};
const paths = new WeakMap<Glyph, string>();

/** In relative steps of whole font units, which takes a third less room than fontkit's own path. */
function pathOf(glyph: Glyph): string {
  const known = paths.get(glyph);
  if (known !== undefined) return known;
  let pen = [0, 0];
  let start = pen;
  const steps = glyph.path.commands.map(({ command, args }) => {
    const points = args.map(Math.round);
    const offsets = points.map((value, index) => value - (pen[index % 2] as number));
    pen = command === 'closePath' ? start : points.slice(-2);
    if (command === 'moveTo') start = pen;
    return (LETTERS[command] ?? 'z') + offsets.join(' ').replaceAll(' -', '-');
  });
  paths.set(glyph, steps.join(''));
  return steps.join('');
}
