import * as z from 'zod';

/** One text for every language, or one for each. A language that is left out gets the other's. */
export function inLanguages(text: z.ZodString) {
  return z.union([
    text,
    z
      .strictObject({ en: text.optional(), ar: text.optional() })
      .refine(({ en, ar }) => en ?? ar, 'needs en, ar or both'),
  ]);
}

/** A label, a title or a caption, which a figure must have room for. */
export const localText = inLanguages(z.string().trim().min(1).max(300));
export type LocalText = z.output<typeof localText>;

export function textIn(language: 'en' | 'ar', text: LocalText): string {
  return typeof text === 'string' ? text : ((text[language] ?? text.en ?? text.ar) as string);
}
