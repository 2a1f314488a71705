import * as z from 'zod';
import { defineFault, when } from './fault.ts';

export const connection = defineFault({
  rule: z.strictObject({
    connection: z
      .enum(['hang', 'reset'])
      .describe('Before the headers: never writes, or drops the connection'),
    ...when,
  }),
  effect: (rule) => ({ do: rule.connection === 'hang' ? 'hang' : 'disconnect' }),
});
