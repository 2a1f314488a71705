import * as z from 'zod';
import { metricName } from './claim.ts';
import { localText } from './local-text.ts';
import { sweepPoint } from './point.ts';

/** A figure that the report draws, as one of its forms. `docs/teaching.md` shows each. */
export const figure = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z0-9][a-z0-9_-]{0,60}$/, 'takes lower-case letters, digits and hyphens')
    .describe('Names its files'),
  form: z
    .enum([
      'runs',
      'sweep',
      'latency',
      'cost',
      'words',
      'herd',
      'slots',
      'attempts',
      'billing',
      'endings',
      'load',
      'backlog',
      'outcomes',
      'answers',
      'backoff',
      'providers',
      'queue',
    ])
    .describe('The kind of chart'),
  title: localText.optional().describe('The lesson; default: computed from the runs, as after a `--set`'),
  caption: localText.optional().describe('The set-up, which opens the caption; left out after a `--set`'),
  arms: z.array(z.string()).min(1).optional().describe('Those to draw, in this order; default: all'),
  metrics: z
    .array(metricName)
    .min(1)
    .max(4)
    .optional()
    .describe(
      'For `runs`, `sweep` and `outcomes`: up to 4, with a panel for each; default: wall_ms, for the first two',
    ),
  byClass: z.boolean().optional().describe('For `runs`, `outcomes` and `backlog`: each class of work apart'),
  at: sweepPoint
    .optional()
    .describe(
      'The sweep values to draw, or for `sweep` where the other paths are held; default: all for `runs`, `outcomes`, `providers` and `cost`, or else the first',
    ),
});
export type Figure = z.output<typeof figure>;

export const THEMES = ['light', 'dark', 'print'] as const;
export const SIZES = ['page', 'slide'] as const;
export type Theme = (typeof THEMES)[number];
export type Size = (typeof SIZES)[number];

/** What follows a figure's name in a file's, before the format: nothing for the defaults, or `.ar.dark.slide`. */
export function variantSuffix(language: string, theme: Theme, size: Size): string {
  return [language !== 'en' && language, theme !== 'light' && theme, size !== 'page' && size]
    .map((part) => (part ? `.${part}` : ''))
    .join('');
}

/** Every ending that `report` can give a figure's name. */
export const FIGURE_ENDINGS = ['en', 'ar']
  .flatMap((language) => THEMES.flatMap((theme) => SIZES.map((size) => variantSuffix(language, theme, size))))
  .flatMap((suffix) => ['svg', 'png', 'vl.json', 'pdf'].map((format) => `${suffix}.${format}`));
