import * as z from 'zod';
import { inLanguages, localText } from './local-text.ts';
import { METRIC_NAMES } from './metrics.ts';
import { sweepPoint } from './point.ts';

export const metricName = z.enum(METRIC_NAMES);

/** Whose claim it is. One that needs parameters which the chapter does not give is `ours`. */
export const SOURCES = ['chapter', 'essay', 'simulator', 'ours'] as const;
export type ClaimSource = (typeof SOURCES)[number];

/** A statement about one figure, or one ratio, of the runs. */
export const claim = z
  .strictObject({
    id: z.string().regex(/^[\w.-]+$/, 'takes letters, digits, dots and hyphens'),
    text: inLanguages(z.string().min(1)),
    source: z.enum(SOURCES).optional().describe('Whose claim it is; default: ours'),
    arm: z.string(),
    metric: metricName,
    class: z.string().optional(),
    dividedBy: z
      .strictObject({ arm: z.string().optional(), metric: metricName.optional() })
      .optional()
      .describe("Makes it a ratio to `{ arm, metric }` within each run. What is left out is the claim's own"),
    standIns: z
      .record(z.string(), z.string())
      .optional()
      .describe('For each of its arms, another on which it is tried too, as other parameters'),
    spread: z.boolean().optional().describe("Judges the runs' standard deviation, or the ratio of two"),
    published: z.number().optional().describe('The figure of a single run, or the mean of a table'),
    table: z
      .strictObject({ sd: z.number().min(0), n: z.int().min(2), rounding: z.number().min(0) })
      .optional()
      .describe('With `{ sd, n, rounding }`, `published` is the mean of n runs'),
    min: z.number().optional().describe('For a claim without a figure: the least that the median may be'),
    max: z.number().optional().describe('The most that it may be'),
    at: sweepPoint.optional().describe("The stated sweep point; default: each sweep's first value"),
    together: z
      .string()
      .optional()
      .describe('Claims that share this name were measured together, so a sweep point must fit them all'),
    repeatOf: z
      .string()
      .optional()
      .describe('The claim of which this is another run; a tally counts them once'),
    cause: localText.optional().describe('Why it does not reproduce as stated; said only if it does not'),
    figure: z.string().optional().describe('The figure that shows it; default: the first'),
    assumes: inLanguages(z.string())
      .optional()
      .describe('A property of real sockets that the virtual clock can only assume'),
  })
  .refine(
    ({ published, min, max }) => (published === undefined) !== (min === undefined && max === undefined),
    'needs either published, or min or max',
  )
  .refine(
    ({ spread, published }) => !spread || published === undefined,
    'judges a spread by min or max alone',
  );
export type Claim = z.output<typeof claim>;

export const VERDICTS = ['reproduced', 'needs-other-parameters', 'not-reproduced'] as const;
