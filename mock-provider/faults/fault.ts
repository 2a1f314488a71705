import * as z from 'zod';
import { duration, positiveDuration } from '../../lib/time/duration.ts';

export const errorStatus = z.int().min(400).max(599);

/** The endings that a provider announces with a finish reason, in a blocking answer too. */
export const ANNOUNCED_BREAKS = ['finish-error', 'abort', 'filter', 'refusal', 'empty', 'cut-call'] as const;
export const streamBreak = z.enum([
  'close',
  'reset',
  'stall',
  'error',
  'done',
  'garble',
  ...ANNOUNCED_BREAKS,
  'linger',
]);
export type StreamBreak = z.output<typeof streamBreak>;

export interface Pause {
  after: number;
  ms: number;
  keepAliveMs?: number;
}

/** What a fault does to one request. */
export type FaultEffect =
  | {
      do: 'refuse';
      status: number;
      quota?: boolean | string;
      message?: string;
      code?: string;
      retryAfterMs?: number;
      shouldRetry?: boolean;
      body?: object;
    }
  | { do: 'hang' | 'disconnect' | 'linger' }
  | { do: 'break'; how: StreamBreak; after: number; status?: number }
  | { do: 'pause'; pause: Pause };

/** The keys of every rule, which say when it applies. */
export const when = {
  rate: z.number().min(0).max(1).default(1).describe('The share of requests that it hits'),
  from: duration.optional().describe('From this time in the run'),
  until: duration.optional().describe('Up to this time in the run'),
  every: positiveDuration.optional().describe('Recurs in spells, with this mean time between them'),
  lasting: positiveDuration.optional().describe('The mean length of a spell'),
  first: z
    .int()
    .min(1)
    .optional()
    .describe("Only this many of each job's first requests, counted afresh for each step and provider"),
  model: z
    .string()
    .min(1)
    .max(256)
    .optional()
    .describe('Only requests for this model, which only a module or a command can choose'),
};

/** A kind of fault. A rule is of this kind if it has the key under which the kind is registered. */
export interface FaultKind<Schema extends z.ZodType> {
  rule: Schema;
  effect(rule: z.output<Schema>): FaultEffect;
}

export function defineFault<Schema extends z.ZodType>(fault: FaultKind<Schema>): FaultKind<Schema> {
  return fault;
}
