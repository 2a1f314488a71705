export const FONT_FAMILY = 'IBM Plex Sans Arabic';
export const REGULAR = 400;
export const SEMIBOLD = 600;
export type Weight = typeof REGULAR | typeof SEMIBOLD;

export interface TextStyle {
  fontSize: number;
  fontWeight?: Weight;
}

/** The width of one line in pixels: from the font's file on Node, or from a canvas in a browser. */
export type TextMeasurer = (line: string, style: TextStyle) => number;

/** The face that a browser picks from our two for a CSS weight. */
export function nearestWeight(weight: string | number | undefined): Weight {
  return weight === 'bold' || Number(weight) > 500 ? SEMIBOLD : REGULAR;
}

export function fontSource(base64: string): string {
  return `url(data:font/ttf;base64,${base64})`;
}

export function fontFace(weight: string, base64: string): string {
  return `@font-face{font-family:"${FONT_FAMILY}";font-weight:${weight};src:${fontSource(base64)}}`;
}
