import { z } from 'zod';

const column = z.string().trim().min(1);

/** How to read a trace file. The Azure, Mooncake and BurstGPT traces need none of these. */
export const traceOptions = {
  columns: z
    .strictObject({
      time: column.describe('The column or JSON key with the arrival time: a date or a number.'),
      inputTokens: column.optional().describe('The column or JSON key with the input tokens.'),
      outputTokens: column.optional().describe('The column or JSON key with the output tokens.'),
    })
    .optional()
    .describe('The columns to read, in any letter case. Not needed for Azure, Mooncake or BurstGPT.'),
  timeUnit: z
    .enum(['s', 'ms', 'us', 'ns'])
    .optional()
    .describe('The unit of times that are numbers. Not needed for dates, Mooncake or BurstGPT.'),
  dateOrder: z
    .enum(['dmy', 'mdy'])
    .optional()
    .describe(
      'Whether 01/02/2024 starts with the day or the month. Needed only if no date in the file tells.',
    ),
  decimalMark: z
    .enum(['.', ','])
    .optional()
    .describe(
      'The mark before decimals, which settles 1.234 and 1,234. Needed only if no time in the file tells.',
    ),
};

export type TraceOptions = z.infer<z.ZodObject<typeof traceOptions>>;

export interface Trace {
  /** Arrivals in order; the first is 0. */
  timesMs: Float64Array;
  inputTokens?: Uint32Array;
  outputTokens?: Uint32Array;
  /** Of the values above, so it is the same however the file spells them. */
  sha256: string;
}
