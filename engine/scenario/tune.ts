// The `tune` block of a scenario. Only the search reads it.

import * as z from 'zod';
import { sweptValue } from '../results/point.ts';

const MOST_VARIED = 12;
const MOST_CHOICES = 1000;

const end = z.union([z.number(), z.string()]).describe('A number, a duration or a percentage');
const choicesOrRange = z.union([
  z.array(sweptValue).min(1).max(MOST_CHOICES),
  z.strictObject({ min: end, max: end }),
]);
export type ChoicesOrRange = z.output<typeof choicesOrRange>;

export const tuneBlock = z
  .strictObject({
    arm: z.string().optional().describe('The arm to tune; default: the last'),
    vary: z
      .record(z.string(), choicesOrRange)
      .refine((vary) => Object.keys(vary).length <= MOST_VARIED, `takes at most ${MOST_VARIED} paths`)
      .optional()
      .describe("Choices or a range for each dotted path; default: usual ranges for the arm's policies"),
    minimize: z.string().optional().describe('A metric or a varied path'),
    maximize: z.string().optional().describe('A metric or a varied path'),
  })
  .describe('What `tidegauge tune` searches, within the bounds of `expect`');
export type TuneBlock = z.output<typeof tuneBlock>;
