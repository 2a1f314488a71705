// A warning is data, so that it can be worded in any language. `text` is its English.

import * as z from 'zod';
import { RATE_KEYS } from '../../lib/limits/rate-limits.ts';
import { metricName } from './claim.ts';
import { sweepPoint } from './point.ts';

const [number, text] = [z.number(), z.string()];
const ofArm = { arm: text, point: sweepPoint };
/** No `arms` means all of them. `more` counts the further places of the sweep where the same holds. */
const ofArms = { arms: z.array(text).optional(), point: sweepPoint, more: number.optional() };
const runGroup = z.object({ n: number, mean: number });

const excess = z.object({
  limit: z.enum([...RATE_KEYS, 'concurrency', 'throughput']),
  offered: number,
  allowed: number,
});
export type Excess = z.output<typeof excess>;

function kind<Kind extends string, Values extends z.ZodType>(name: Kind, values: Values) {
  // Version 0.1.0 wrote no values.
  return z.object({ kind: z.literal(name), text, values: values.optional() });
}

export const warning = z.discriminatedUnion('kind', [
  kind(
    'horizon',
    z.object({
      ...ofArm,
      cut: number,
      runs: number,
      open: number,
      horizonMs: number,
      more: number,
      abandoned: z.boolean().optional(),
    }),
  ),
  kind('overload', z.object({ ...ofArms, excesses: z.array(excess), waitsGrow: z.boolean().optional() })),
  kind('initial-fill', z.object({ ...ofArms, excess, of: z.enum(['provider', 'limiter']), lastsMs: number })),
  kind('shared-module', z.object({ arm: text, clients: number })),
  kind('own-errors', z.object({ ...ofArm, calls: number, message: text })),
  kind('ignored-parameters', z.object({ arm: text, parameters: z.array(text) })),
  kind('unpriced', z.object({ providers: z.array(text) })),
  kind('closed-loop', z.object({})),
  kind(
    'trace',
    z.object({
      file: text,
      requests: number,
      spanMs: number,
      /** What the scenario rests on states the trace's length already. */
      isStated: z.boolean().optional(),
      assumedUnit: text.optional(),
      skipped: number.optional(),
      retries: number.optional(),
      refusals: number.optional(),
      stampMs: number.optional(),
      lacks: z.array(z.enum(['inputTokens', 'outputTokens'])),
      filled: z
        .object({ rows: number, inputTokens: number.optional(), outputTokens: number.optional() })
        .optional(),
    }),
  ),
  kind('few-runs', z.object({ runs: number })),
  kind(
    'few-jobs',
    z.object({ ...ofArm, jobs: number, needed: z.array(z.object({ metric: metricName, jobs: number })) }),
  ),
  kind('no-jobs', z.object({})),
  kind('two-groups', z.object({ ...ofArm, metric: metricName, lower: runGroup, upper: runGroup })),
  kind('lag', z.object({ ...ofArm, runs: z.array(number), worstMs: number })),
  kind(
    'left-out',
    z.union([
      z.object({ reason: text }),
      z.object({ underMs: number, tooLong: z.array(z.object({ ...ofArm, wallMs: number })) }),
    ]),
  ),
]);
export type Warning = z.output<typeof warning>;
export type WarningKind = Warning['kind'];
export type WarningValues<Kind extends WarningKind> = NonNullable<Extract<Warning, { kind: Kind }>['values']>;

const NOTES: WarningKind[] = ['trace', 'closed-loop', 'left-out'];

/** A note says what was run, and asks for nothing. */
export function isNote({ kind }: Warning): boolean {
  return NOTES.includes(kind);
}

/** These qualify the finding itself, so they stand with it. */
export function isOfLoad({ kind }: Warning): boolean {
  return kind === 'overload' || kind === 'initial-fill';
}
