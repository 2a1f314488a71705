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
