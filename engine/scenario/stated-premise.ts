// An entry of a scenario's `restsOn`, with the conditions under which it is said.

import * as z from 'zod';
import { premise } from '../results/premise.ts';

const amount = z.number().min(0).optional();

export const extent = z.strictObject({
  perSecond: amount.describe('Calls that arrive in a second'),
  atOnce: amount.describe('Users, or jobs in a herd'),
  inputTokens: amount.describe("A class's mean"),
  outputTokens: amount.describe("A class's mean, with its reasoning"),
});
export type Extent = z.output<typeof extent>;

const range = z.strictObject({ min: z.number().optional(), max: z.number().optional() });

export const statedPremise = z.strictObject({
  ...premise.shape,
  outside: z
    .record(z.string(), range)
    .optional()
    .describe('It applies only where the number at one of these paths is outside its range'),
  beyond: extent.optional().describe('It applies only where the workload is over 1.5 times one of these'),
});
export type StatedPremise = z.output<typeof statedPremise>;
