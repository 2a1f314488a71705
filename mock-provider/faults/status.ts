import * as z from 'zod';
import { duration } from '../../lib/time/duration.ts';
import { defineFault, errorStatus, when } from './fault.ts';

const spendLimit = z.enum([
  'credit_balance_exhausted',
  'organization_spend_limit_exceeded',
  'project_spend_limit_exceeded',
  'organization_usage_limit_exceeded',
  'contract_spend_limit_reached',
]);

export const status = defineFault({
  rule: z
    .strictObject({
      status: errorStatus.describe('Refuses with this status'),
      quota: z
        .union([z.boolean(), spendLimit])
        .optional()
        .describe("Makes a 429 or a 400 mean that the quota is used up: true, or the error's code"),
      retryAfter: duration.optional().describe("Default: the provider's for a 429, none for other statuses"),
      shouldRetry: z.boolean().optional().describe('Sends x-should-retry'),
      ...when,
    })
    .refine((rule) => !rule.quota || [400, 429].includes(rule.status), 'quota needs status: 429 or 400'),
  effect: (rule) => ({
    do: 'refuse',
    status: rule.status,
    quota: rule.quota,
    retryAfterMs: rule.retryAfter,
    shouldRetry: rule.shouldRetry,
  }),
});
