import * as z from 'zod';
import { when } from './fault.ts';

/** It sets the pace and not the outcome, so it holds beside whichever other rule hits a request. */
export const slowRule = z.strictObject({
  slow: z.number().min(1).max(10_000).describe('Makes the generation this many times slower'),
  ...when,
});
