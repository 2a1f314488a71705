import * as z from 'zod';
import type { Failure } from './outcome.ts';
import { isTransient, mayHaveRun, retryAfterOf } from './triage.ts';

/** For a policy that sends a request again, and so may pay for it twice. */
export const repeatShape = {
  uncertain: z
    .enum(['retry', 'stop'])
    .default('retry')
    .describe('Whether to repeat a request that may have run or that gave text (`retry`), or not (`stop`)'),
  partial: z
    .enum(['restart', 'keep'])
    .default('restart')
    .describe('When a stream breaks, pays for a new one (`restart`) or returns its text so far (`keep`)'),
};

export function mayRepeat(
  { kind, cause }: Failure,
  options: z.output<z.ZodObject<typeof repeatShape>>,
): boolean {
  if (kind === 'partial' && options.partial === 'keep') return false;
  return options.uncertain === 'retry' || (kind === 'failed' && !mayHaveRun(cause));
}

/**
 * When several requests have failed, a retry goes by one failure, which should be one that waiting can mend. Cooldowns
 * keep each provider's Retry-After, so the shortest will do. Without them it takes the longest to keep all.
 */
export function failureToRetryBy(failures: Failure[], hasCooldowns: boolean): Failure {
  const wait = ({ cause }: Failure): number => (retryAfterOf(cause) ?? 0) * (hasCooldowns ? -1 : 1);
  let chosen: Failure | undefined;
  for (const each of failures)
    if (isTransient(each.cause) && (!chosen || wait(each) >= wait(chosen))) chosen = each;
  return chosen ?? (failures.at(-1) as Failure);
}
