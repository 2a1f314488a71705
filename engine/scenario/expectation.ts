import { z } from 'zod';
import { metricName } from '../../lib/results/claim.ts';
import { sweepPoint } from '../../lib/results/point.ts';

const bound = z.union([z.number(), z.string()]).optional();

export const expectation = z
  .strictObject({
    arm: z.string().optional().describe('Default: every arm'),
    metric: metricName,
    class: z.string().optional().describe('Default: all work together'),
    min: bound.describe('A number; for a time, milliseconds or a duration'),
    max: bound.describe('A number; for a time, milliseconds or a duration'),
    at: sweepPoint.optional().describe('Only at these sweep values'),
  })
  .refine(({ min, max }) => min !== undefined || max !== undefined, 'needs min, max or both');
export type Expectation = z.output<typeof expectation>;
