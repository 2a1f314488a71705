import { z } from 'zod';
import { defineFault, streamBreak, when } from './fault.ts';

export const stream = defineFault({
  rule: z.strictObject({
    stream: streamBreak.describe(
      'Breaks the answer: a clean close, a reset, silence, an overload event, the end marker with no finish reason, or an unreadable event',
    ),
    after: z.int().min(0).default(5).describe('After this many tokens, or after the last if there are fewer'),
    ...when,
  }),
  effect: (rule) => ({ do: 'break', how: rule.stream, after: rule.after }),
});
