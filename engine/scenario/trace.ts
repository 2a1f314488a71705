import * as z from 'zod';
import { formatNumber, formatValue } from '../results/format.ts';

const column = z.string().trim().min(1);

/** How to read a trace file. The formats of `docs/fit.md` need none of these. */
export const traceOptions = {
  columns: z
    .strictObject({
      time: column.describe('The column or JSON key with the arrival time: a date or a number.'),
      inputTokens: column.optional().describe('The column or JSON key with the input tokens.'),
      outputTokens: column.optional().describe('The column or JSON key with the output tokens.'),
      reasoningTokens: column
        .optional()
        .describe('The column or JSON key with the part of the output that was reasoning.'),
      status: column.optional().describe('The column or JSON key that tells which requests failed.'),
      error: column.optional().describe('The column or JSON key that only a failed request fills.'),
      job: column
        .optional()
        .describe('The column or JSON key with an id that the attempts of one job share.'),
      attempt: column.optional().describe('The column or JSON key with the number of the attempt.'),
    })
    .optional()
    .describe('The columns to read, in any letter case. Not needed for a known format or for obvious names.'),
  refused: z
    .enum(['retried', 'dropped'])
    .optional()
    .describe('Whether the requests that got 429 were sent again, where no id or attempt number tells.'),
  timeUnit: z
    .enum(['s', 'ms', 'us', 'ns'])
    .optional()
    .describe('The unit of times that are numbers. Not needed for times since 1970 or a known format.'),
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

/** What a reader did that the file does not say, for every run to say. */
export interface TraceNotes {
  /** How many rows had no token count, and the median that they were given. */
  filled?: { rows: number; inputTokens?: number; outputTokens?: number };
  /** The unit of times that count from the trace's own start, where only its format tells it. */
  assumedUnit?: TraceOptions['timeUnit'];
  /** How many rows were left out as no call to a chat model. */
  skipped?: number;
  /** How many rows were further attempts of a job, and so no arrivals. */
  retries?: number;
  /** The period that a stamp stands for, where requests that share one were spread over it. */
  stampMs?: number;
}

export interface Trace extends TraceNotes {
  /** How many rows got 429, where nothing tells whether they were retried. */
  refusals?: number;
  /** Arrivals in order; the first is 0. */
  timesMs: Float64Array;
  inputTokens?: Uint32Array;
  outputTokens?: Uint32Array;
  /** The part of each output that was reasoning. */
  reasoningTokens?: Uint32Array;
  /** Of the values above, so it is the same however the file spells them. */
  sha256: string;
}

const LONG_UNITS = Object.entries({ days: 86_400_000, h: 3_600_000, min: 60_000 });

export function formatSpan(ms: number): string {
  const unit = LONG_UNITS.find(([, length]) => ms >= 2 * length);
  return unit ? `${formatNumber(ms / unit[1])} ${unit[0]}` : formatValue(ms, 'ms');
}
