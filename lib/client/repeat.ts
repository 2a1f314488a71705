import { z } from 'zod';
import type { Failure } from './outcome.ts';
import { mayHaveRun } from './triage.ts';

/** For a policy that sends a request again, and so may pay for it twice. */
export const repeatShape = {
  uncertain: z
    .enum(['retry', 'stop'])
    .default('retry')
    .describe('What to do when the request may have run. Use stop if the provider ignores idempotency keys'),
  partial: z
    .enum(['restart', 'keep'])
    .default('restart')
    .describe('What to do when a stream breaks after some text'),
};

export function mayRepeat(
  { kind, cause }: Failure,
  options: z.output<z.ZodObject<typeof repeatShape>>,
): boolean {
  if (kind === 'partial' && options.partial === 'keep') return false;
  return options.uncertain === 'retry' || (kind === 'failed' && !mayHaveRun(cause));
}
