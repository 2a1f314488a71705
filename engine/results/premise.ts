import * as z from 'zod';
import { inLanguages } from './local-text.ts';

/** One thing that an answer rests on, such as what was fitted and how well. */
export const premise = z.object({
  text: inLanguages(z.string().trim().min(1).max(1000)).describe('A sentence or two'),
  miss: z
    .boolean()
    .optional()
    .describe('It is known to be unlike the real thing, so it is shown as a warning'),
});
export type Premise = z.output<typeof premise>;
