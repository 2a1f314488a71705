import { z } from 'zod';
import type { Cause } from '../client/outcome.ts';
import { isOverload, isRateLimit } from '../client/triage.ts';
import { duration } from '../time/duration.ts';
import { dispositionOptions } from './dispositions/choose.ts';

const FIELDS = ['signal', 'disposition', 'preserve', 'pending'] as const;
const COST_OF_GAP: Record<(typeof FIELDS)[number], string> = {
  signal: 'nothing counts as "no capacity", so every refusal is a plain failure',
  disposition: 'a refused item is logged as handled and dropped',
  preserve: 'a crash loses every open item, and a resumed item repeats its steps',
  pending: 'nobody can see open work, and nobody is told of it',
};
const LOGS = /(^|[^a-z])(sys)?log(s|ging|file|files)?($|[^a-z])|stdout|stderr/i;

const fields = z.strictObject({
  signal: z
    .array(z.literal([429, '429', 'overload', 'limiter', 'breaker']))
    .min(1)
    .optional()
    .describe('What counts as "no capacity". Anything else, such as a 401 or a used-up quota, fails visibly'),
  disposition: dispositionOptions.optional().describe('What becomes of refused work'),
  preserve: z
    .array(z.enum(['item', 'position', 'steps']))
    .optional()
    .describe('What survives a refusal and a crash'),
  pending: z
    .strictObject({
      location: z
        .string()
        .min(1)
        .describe('The list or counter where open work can be seen; logs do not count'),
      owner: z.string().min(1).describe('Who is alerted'),
      alertAfter: duration.describe('When an item has been open this long'),
    })
    .optional(),
  gaps: z.array(z.enum(FIELDS)).optional().describe('Fields that are left out on purpose'),
});
export type Envelope = z.output<typeof fields>;

export const envelopeOptions = fields.superRefine((envelope, context) => {
  for (const field of FIELDS) {
    const flaw = flawOf(envelope, field);
    if (!flaw || envelope.gaps?.includes(field)) continue;
    const message = `${flaw}: ${COST_OF_GAP[field]}. If that is deliberate, list ${field} under gaps`;
    context.addIssue({ code: 'custom', path: [field], message });
  }
});

function flawOf(envelope: Envelope, field: (typeof FIELDS)[number]): string | undefined {
  if (!envelope[field]) return 'is missing';
  if (field === 'preserve' && !envelope.preserve?.includes('item')) return 'leaves out the item';
  if (field === 'pending' && !visiblePending(envelope)) return 'is a log, which does not count';
  return undefined;
}

export function visiblePending({ pending }: Envelope): Envelope['pending'] {
  return pending && !LOGS.test(pending.location) ? pending : undefined;
}

export function signalsNoCapacity({ signal = [] }: Envelope, cause: Cause): boolean {
  return signal.some((name) => {
    if (name === 'overload') return isOverload(cause);
    return String(name) === '429' ? isRateLimit(cause) : cause.type === name;
  });
}
