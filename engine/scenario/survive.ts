// The `survive` block of a scenario. Only `stress` and `tune` read it.

import * as z from 'zod';
import { positiveDuration } from '../../lib/time/duration.ts';
import { boundValue } from './expectation.ts';

const share = z
  .union([z.number(), z.string()])
  .refine(
    (written) => boundValue(written, 'share') > 0 && boundValue(written, 'share') < 1,
    'must be a share between 0 and 1, or a percentage such as 10%',
  )
  .optional();
const factor = z.number().gt(1, 'must be a factor above 1, such as 1.2').max(100).optional();

export const surviveBlock = z
  .strictObject({
    errors: share.describe('The share of requests that get 503'),
    hangs: share.describe('The share of requests that are never answered'),
    'broken-streams': share.describe('The share of answers whose connection drops partway'),
    slow: factor.describe("A factor on the provider's times"),
    growth: factor.describe('A factor on the traffic'),
    quota: share.describe('The share of the limits and slots that is lost'),
    outage: positiveDuration.optional().describe('One outage of the first provider'),
    'outage-of-all': positiveDuration.optional().describe('One outage of every provider together'),
    spike: factor.describe('A factor on the traffic for a tenth of the run'),
  })
  .describe('The trouble under which `expect` must still hold, for `tidegauge stress` and `tune`');

export const TROUBLE_NAMES = surviveBlock.keyof().options;
export type TroubleName = (typeof TROUBLE_NAMES)[number];
/** A level is a share, a factor or milliseconds, as its trouble is measured. */
export type TroubleLevels = Partial<Record<TroubleName, number>>;

export function requiredLevels(block: z.output<typeof surviveBlock> = {}): TroubleLevels {
  const stated = Object.entries(block).filter(([, level]) => level !== undefined);
  return Object.fromEntries(stated.map(([name, level]) => [name, boundValue(level, 'share')]));
}
