import { z } from 'zod';
import { defineFault, when } from './fault.ts';

export const slow = defineFault({
  rule: z.strictObject({
    slow: z.number().min(1).max(10_000).describe('Makes the generation this many times slower'),
    ...when,
  }),
  effect: (rule) => ({ do: 'slow', factor: rule.slow }),
});
