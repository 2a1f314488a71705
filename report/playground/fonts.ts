import { FONT_FAMILY, fontSource, REGULAR, type TextMeasurer } from '../text/font.ts';
import type { Fonts } from './messages.ts';

/** Into the page's set of fonts, or a worker's. */
export async function addFonts(set: FontFaceSet, fonts: Fonts): Promise<void> {
  const faces = Object.entries(fonts).map(
    ([weight, base64]) => new FontFace(FONT_FAMILY, fontSource(base64), { weight }),
  );
  for (const face of await Promise.all(faces.map((each) => each.load()))) set.add(face);
}

/** For a worker, which has fonts of its own. */
export async function textMeasurer(fonts: Fonts): Promise<TextMeasurer> {
  await addFonts((self as unknown as { fonts: FontFaceSet }).fonts, fonts);
  const context = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  // A worker's canvas rounds each letter to whole pixels, so text is measured large and scaled.
  const size = 1000;
  const widths = new Map<string, number>();
  return (line, { fontSize, fontWeight = REGULAR }) => {
    const key = `${fontWeight} ${line}`;
    if (!widths.has(key)) {
      context.font = `${fontWeight} ${size}px "${FONT_FAMILY}", sans-serif`;
      widths.set(key, context.measureText(line).width);
    }
    return ((widths.get(key) as number) * fontSize) / size;
  };
}
