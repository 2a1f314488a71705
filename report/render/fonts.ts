import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { FONT_FAMILY, REGULAR, SEMIBOLD, type Weight } from '../text/font.ts';

const { resolve } = createRequire(import.meta.url);
const fontFile = (style: string): string =>
  resolve(`@expo-google-fonts/ibm-plex-sans-arabic/${style}/IBMPlexSansArabic_${style}.ttf`);

export const FONT_FILES: Record<Weight, string> = {
  [REGULAR]: fontFile('400Regular'),
  [SEMIBOLD]: fontFile('600SemiBold'),
};

/** The face that a browser picks from our two for a CSS weight. */
export function nearestWeight(weight: string | number | undefined): Weight {
  return weight === 'bold' || Number(weight) > 500 ? SEMIBOLD : REGULAR;
}

/** Embeds both faces. A page that holds inline figures includes this once. */
export function fontFaceCss(): string {
  const rules = Object.entries(FONT_FILES).map(([weight, file]) => {
    const source = `url(data:font/ttf;base64,${readFileSync(file, 'base64')})`;
    return `@font-face{font-family:"${FONT_FAMILY}";font-weight:${weight};src:${source}}`;
  });
  return rules.join('\n');
}
