import { renderAsync } from '@resvg/resvg-js';
import { FONT_FAMILY } from '../text/font.ts';
import { FONT_FILES } from './fonts.ts';
import { SEARCHABLE_TEXT } from './outline.ts';

const PIXELS_PER_POINT = 2;

/** Rasterises a standalone SVG off the main thread: draw the next figure before awaiting this one. */
export async function drawPng(standaloneSvg: string, width?: number): Promise<Buffer> {
  const svg = anchorClippedGroups(standaloneSvg.replace(SEARCHABLE_TEXT, ''));
  const image = await renderAsync(svg, {
    background: 'white',
    fitTo: width ? { mode: 'width', value: width } : { mode: 'zoom', value: PIXELS_PER_POINT },
    font: { loadSystemFonts: false, fontFiles: Object.values(FONT_FILES), defaultFontFamily: FONT_FAMILY },
    logLevel: 'off',
  });
  return image.asPng();
}

/** resvg aborts the whole process on a clipped group that lies wholly off the canvas. */
function anchorClippedGroups(svg: string): string {
  return svg.replace(
    /<g clip-path="[^"]*">/g,
    '$&<rect width="1" height="1" fill="white" fill-opacity="0"/>',
  );
}
