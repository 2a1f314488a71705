import * as z from 'zod';
import { positiveDuration } from '../lib/time/duration.ts';
import { errorStatus } from './faults/fault.ts';

export const queueSettings = z.strictObject({
  max: z
    .int()
    .min(0)
    .optional()
    .describe('Refuses a request that finds this many waiting. Default: no bound'),
  timeout: positiveDuration.optional().describe('Refuses a request that has waited this long'),
  status: errorStatus.default(503).describe('The status of both refusals'),
  forLimits: z.boolean().default(false).describe('Whether a request also waits for a rate limit'),
});
