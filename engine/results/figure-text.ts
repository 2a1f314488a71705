import * as z from 'zod';

const line = z.string().trim().min(1).max(300);

/** One text for every language, or one for each. A language that is left out gets the other's. */
export const localText = z.union([
  line,
  z
    .strictObject({ en: line.optional(), ar: line.optional() })
    .refine(({ en, ar }) => en ?? ar, 'needs en, ar or both'),
]);
export type LocalText = z.output<typeof localText>;

export function textIn(language: 'en' | 'ar', text: LocalText): string {
  return typeof text === 'string' ? text : ((text[language] ?? text.en ?? text.ar) as string);
}
