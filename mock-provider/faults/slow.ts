import * as z from 'zod';
import { when } from './fault.ts';

const phase = z.enum(['firstToken', 'tokens']);
export type Phase = z.output<typeof phase>;

/** It sets the pace and not the outcome, so it holds beside whichever other rule hits a request. */
export const slowRule = z.strictObject({
  slow: z.number().min(1).max(10_000).describe('Makes the generation this many times slower'),
  only: phase.optional().describe('Slows only the wait before the first token, or only the tokens'),
  ...when,
});
