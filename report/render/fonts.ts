import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fontFace, REGULAR, SEMIBOLD, type Weight } from '../text/font.ts';

const { resolve } = createRequire(import.meta.url);
const fontFile = (style: string): string =>
  resolve(`@expo-google-fonts/ibm-plex-sans-arabic/${style}/IBMPlexSansArabic_${style}.ttf`);

export const FONT_FILES: Record<Weight, string> = {
  [REGULAR]: fontFile('400Regular'),
  [SEMIBOLD]: fontFile('600SemiBold'),
};

/** Embeds both faces. A page that holds inline figures includes this once. */
export function fontFaceCss(): string {
  const rules = Object.entries(FONT_FILES).map(([weight, file]) =>
    fontFace(weight, readFileSync(file, 'base64')),
  );
  return rules.join('\n');
}
