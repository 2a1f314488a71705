// Sorts failed jobs by what ended them.

import type { Ending } from '../envelope/item.ts';

/** By the ending's reason, which is a call's cause or an envelope's own words. The first that matches counts. */
const KINDS = [
  ['failed_refused', /^429$|refused/],
  ['failed_by_error', /^\d{3}$|^no-credit$/],
  ['failed_by_timeout', /^timeout:/],
  ['failed_broken', /^(network|unfinished|empty|malformed)$/],
  ['failed_shed', /^(limiter|breaker|queue full)$/],
] as const;

/** Gives the count to which a failed job adds, if there is one. */
export function failureCount(
  ending: Extract<Ending, { state: 'failed' }>,
): (typeof KINDS)[number][0] | 'cancelled' | undefined {
  return ending.cancelled ? 'cancelled' : KINDS.find(([, reasons]) => reasons.test(ending.reason))?.[0];
}
