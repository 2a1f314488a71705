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
      status: z.union([errorStatus, z.literal(200)]).describe('Refuses with this status. 200 needs a body'),
      quota: z
        .union([z.boolean(), spendLimit])
        .optional()
        .describe("Makes a 429 or a 400 mean that the quota is used up: true, or the error's code"),
      retryAfter: duration
        .optional()
        .describe("The wait that it names; default: for a plain 429 the provider's, if that is a duration"),
      shouldRetry: z.boolean().optional().describe('Sends x-should-retry'),
      body: z
        .record(z.string(), z.unknown())
        .optional()
        .describe("JSON to send in place of the dialect's error"),
      ...when,
    })
    .refine((rule) => !rule.quota || [400, 429].includes(rule.status), 'quota needs status: 429 or 400')
    .refine((rule) => !rule.quota || !rule.body, 'takes quota or body, since quota is said in the body')
    .refine((rule) => rule.status !== 200 || rule.body, {
      path: ['status'],
      error: 'must be 400 to 599, or 200 with a body',
    }),
  effect: (rule) => ({
    do: 'refuse',
    status: rule.status,
    quota: rule.quota,
    retryAfterMs: rule.retryAfter,
    shouldRetry: rule.shouldRetry,
    body: rule.body,
  }),
});
