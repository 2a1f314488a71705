import * as z from 'zod';
import { defineFault, errorStatus, streamBreak, when } from './fault.ts';

export const stream = defineFault({
  rule: z
    .strictObject({
      stream: streamBreak.describe(
        'How the answer ends. close: cleanly, with no finish reason. done: the same, with the end marker. reset, stall, error, garble: a dropped connection, silence, an error event, an unreadable event. finish-error, abort, filter, refusal: with that finish reason. empty: with no text. cut-call: a tool call that lacks its end, with the finish reason of a whole one. linger: whole, but the response stays open',
      ),
      after: z
        .int()
        .min(0)
        .default(5)
        .describe('After this many tokens, or after the last if there are fewer'),
      as: errorStatus.optional().describe('The status that an error event stands for. Default: an overload'),
      ...when,
    })
    .refine((rule) => rule.as === undefined || rule.stream === 'error', 'as needs stream: error'),
  effect: ({ stream: how, after, as: status }) =>
    how === 'linger' ? { do: 'linger' } : { do: 'break', how, after: how === 'empty' ? 0 : after, status },
});
