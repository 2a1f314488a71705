import { z } from 'zod';
import { metricName } from './claim.ts';
import { sweepPoint } from './point.ts';

/** A figure that the report draws, as one of its forms. `docs/figures.md` shows each. */
export const figure = z.strictObject({
  name: z.string().regex(/^[a-z0-9][a-z0-9_-]{0,60}$/, 'takes lower-case letters, digits and hyphens'),
  form: z.enum([
    'runs',
    'sweep',
    'latency',
    'cost',
    'words',
    'herd',
    'slots',
    'attempts',
    'billing',
    'endings',
    'load',
    'backlog',
  ]),
  metrics: z.array(metricName).min(1).max(4).optional().describe('For runs and sweep: a panel for each'),
  byClass: z.boolean().optional().describe('For runs and backlog: each class of work apart'),
  at: sweepPoint.optional().describe('The sweep point of a one-run figure; default: the first'),
});
export type Figure = z.output<typeof figure>;
