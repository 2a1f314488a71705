import * as z from 'zod';
import type { Cause } from '../../lib/client/outcome.ts';
import { isOverload, isRateLimit, retryAfterOf } from '../../lib/client/triage.ts';
import { duration } from '../../lib/time/duration.ts';
import { dispositionOptions } from './dispositions/choose.ts';
import type { Place } from './item.ts';
import { isLog, name } from './names.ts';

const FIELDS = ['signal', 'disposition', 'preserve', 'pending'] as const;
const COST_OF_GAP: Record<(typeof FIELDS)[number], string> = {
  signal: 'nothing counts as "no capacity", so every refusal is a plain failure',
  disposition: 'a refused item is logged as handled and dropped',
  preserve: 'a crash loses every open item, and a resumed item repeats its steps',
  pending: 'nobody can see open work, and nobody is told of it',
};
const IS_A_LOG = 'is a log, which does not count';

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
    .strictObject(
      {
        location: name.describe('The list or counter where open work can be seen; logs do not count'),
        owner: name.optional().describe('Who is alerted'),
        alertAfter: duration.optional().describe('When an item has been open this long'),
      },
      {
        error: ({ input }) =>
          typeof input === 'string' && isLog(input)
            ? `${IS_A_LOG}: ${COST_OF_GAP.pending}. It needs a location, an owner and alertAfter`
            : undefined,
      },
    )
    .optional()
    .describe('Where open work can be seen, and who is told of it'),
  gaps: z.array(z.enum(FIELDS)).optional().describe('Fields that are left out on purpose'),
});
export type Envelope = z.output<typeof fields>;
/** As it is written in a scenario. */
export type EnvelopeInput = z.input<typeof fields>;

export const envelopeOptions = fields.superRefine((envelope, context) => {
  for (const field of FIELDS) {
    const flaw = flawOf(envelope, field);
    if (!flaw || envelope.gaps?.includes(field)) continue;
    const message = `${flaw}. If that is deliberate, list ${field} under gaps`;
    context.addIssue({ code: 'custom', path: [field], message });
  }
});

function flawOf(envelope: Envelope, field: (typeof FIELDS)[number]): string | undefined {
  const { preserve, pending } = envelope;
  if (!envelope[field]) return `is missing: ${COST_OF_GAP[field]}`;
  if (field === 'preserve' && !preserve?.includes('item'))
    return 'leaves out the item: a crash loses every open one';
  if (field !== 'pending' || !pending) return undefined;
  if (isLog(pending.location)) return `${IS_A_LOG}: ${COST_OF_GAP.pending}`;
  const lacking = (['owner', 'alertAfter'] as const).filter((key) => pending[key] === undefined);
  return lacking.length > 0 ? `has no ${lacking.join(' and no ')}: nobody is told of open work` : undefined;
}

export function visiblePending({ pending }: Envelope): Envelope['pending'] {
  return pending && !isLog(pending.location) ? pending : undefined;
}

/** Where an open item can be seen, if anywhere. */
export function locationOf(envelope: Envelope | undefined, place: Place): string | undefined {
  // With no envelope, an open item is a call that its caller still awaits, and so can see.
  if (!envelope) return place;
  const pending = visiblePending(envelope);
  if (pending) return pending.location;
  // The inbox is outside the worker, so it can be seen even when nothing inside can.
  return place === 'inbox' ? place : undefined;
}

export function signalsNoCapacity({ signal = [] }: Envelope, cause: Cause): boolean {
  return signal.some((each) => {
    if (each === 'overload') return isOverload(cause);
    if (String(each) === '429') return isRateLimit(cause);
    // A limiter names no wait for a request that can never fit, which would block a queue for ever.
    return cause.type === each && retryAfterOf(cause) !== undefined;
  });
}
