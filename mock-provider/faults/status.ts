import { z } from 'zod';
import { duration } from '../../lib/time/duration.ts';
import { defineFault, when } from './fault.ts';

export const status = defineFault({
  rule: z
    .strictObject({
      status: z.int().min(400).max(599).describe('Refuses with this status'),
      quota: z.boolean().optional().describe('Makes a 429 mean that the quota is used up'),
      retryAfter: duration.optional().describe("Default: the provider's for a 429, none for other statuses"),
      ...when,
    })
    .refine((rule) => !rule.quota || rule.status === 429, 'quota needs status: 429'),
  effect: (rule) => ({
    do: 'refuse',
    status: rule.status,
    quota: rule.quota,
    retryAfterMs: rule.retryAfter,
  }),
});
