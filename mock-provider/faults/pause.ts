import * as z from 'zod';
import { positiveDuration } from '../../lib/time/duration.ts';
import { defineFault, when } from './fault.ts';

const MOST_KEEP_ALIVES = 100_000;

export const pause = defineFault({
  rule: z
    .strictObject({
      pause: positiveDuration.describe('Sends no token for this long, then goes on'),
      after: z.int().min(0).default(0).describe('After this many tokens'),
      keepAlive: positiveDuration.optional().describe('Sends a keep-alive this often during the pause'),
      ...when,
    })
    .refine(
      (rule) => !rule.keepAlive || rule.pause / rule.keepAlive <= MOST_KEEP_ALIVES,
      `a pause holds at most ${MOST_KEEP_ALIVES} keep-alives`,
    ),
  effect: (rule) => ({
    do: 'pause',
    pause: { after: rule.after, ms: rule.pause, keepAliveMs: rule.keepAlive },
  }),
});
