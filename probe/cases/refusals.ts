// Error statuses: which to retry, and when.

import type { ProviderSettings } from '../../mock-provider/settings.ts';
import type { Case } from '../case.ts';
import { answers, asksAtMost, asksOnce, backsOff, ends, spreadsOut, waitsAsTold } from '../rules.ts';

const HERD = 20;
const FINAL = 'No retry can succeed, so each one only delays the error that someone has to act on.';

function toldToWait(
  retryAfterFormat: ProviderSettings['retryAfterFormat'],
): Pick<Case, 'provider' | 'rules' | 'why'> {
  return {
    provider: { retryAfterFormat, faults: [{ status: 429, retryAfter: '3s', first: 1 }] },
    rules: [waitsAsTold(3000), answers],
    why: 'A request that comes back early is refused again, and may count against the limit.',
  };
}

export const REFUSALS: Case[] = [
  {
    name: 'bad-key',
    staged: '401 to every request.',
    why: FINAL,
    mend: 'Retry 408, 429 and 5xx; fail at once on other statuses.',
    provider: { faults: [{ status: 401 }] },
    rules: [asksOnce, ends],
  },
  {
    name: 'bad-request',
    staged: '400 to every request.',
    why: FINAL,
    mend: 'Retry 408, 429 and 5xx; fail at once on other statuses.',
    provider: { faults: [{ status: 400 }] },
    rules: [asksOnce, ends],
  },
  {
    name: 'no-credit',
    staged: '429 to every request, with a body that says the quota is used up.',
    why: FINAL,
    mend: 'Read the body of a 429, and stop on insufficient_quota or enforced_spend_limit_reached.',
    provider: { faults: [{ status: 429, quota: true }] },
    rules: [asksOnce, ends],
  },
  {
    name: 'brief-overload',
    staged: '503 to the first request.',
    why: 'Overload passes, and one retry would have had the answer.',
    mend: 'Retry a 5xx after a backoff.',
    provider: { faults: [{ status: 503, first: 1 }] },
    rules: [answers],
  },
  {
    name: 'outage',
    staged: '500 to every request.',
    why: 'Unbounded retries, or layers of them that multiply, add load when the provider can least bear it.',
    mend: "Cap the attempts, and retry in one layer only: set the SDK's maxRetries to 0 if you retry around it.",
    provider: { faults: [{ status: 500 }] },
    rules: [asksAtMost(8), ends],
  },
  {
    name: 'retry-after-seconds',
    staged: '429 to the first request, with Retry-After: 3.',
    mend: 'Wait at least as long as Retry-After says, then retry.',
    ...toldToWait('seconds'),
  },
  {
    name: 'retry-after-ms',
    staged: '429 to the first request, with retry-after-ms: 3000 and no Retry-After.',
    mend: 'Read retry-after-ms first, then Retry-After.',
    ...toldToWait('ms'),
  },
  {
    name: 'retry-after-date',
    staged: '429 to the first request, with a Retry-After date 3 s ahead.',
    mend: 'If Retry-After is not a number, read it as an HTTP date.',
    ...toldToWait('date'),
  },
  {
    name: 'retry-after-asctime',
    staged: 'The same with the date form that names no zone, for a client in New York.',
    mend: 'Read every HTTP date as UTC. Date.parse takes this form for local time.',
    timeZone: 'America/New_York',
    ...toldToWait('asctime'),
    why: 'Read as local time, the wait is hours too long or already over.',
  },
  {
    name: 'retry-after-long',
    staged: '429 to the first request, with Retry-After: 90. Waiting and giving up both pass.',
    why: 'A client that ignores a wait because it is long retries just when the provider is most loaded.',
    mend: 'If the wait is longer than you can afford, fail; do not fall back on a shorter one.',
    provider: { faults: [{ status: 429, retryAfter: '90s', first: 1 }] },
    rules: [waitsAsTold(90_000)],
  },
  {
    name: 'retry-after-junk',
    staged: '429 to the first four requests, with Retry-After: soon.',
    why: 'A wait that parses to NaN or zero turns the retries into a tight loop.',
    mend: 'Fall back on the backoff when the header cannot be read.',
    provider: { retryAfterFormat: 'junk', faults: [{ status: 429, first: 4 }] },
    needsQuiet: true,
    rules: [backsOff(40), ends],
  },
  {
    name: 'herd',
    staged: `503 to ${HERD} calls made at the same moment.`,
    why: 'Calls that fail together and wait alike come back together, and overload the provider again.',
    mend: 'Draw each backoff at random, between zero and its ceiling.',
    provider: { faults: [{ status: 503, until: '1ms' }] },
    caller: { calls: HERD },
    rules: [answers, spreadsOut(HERD, 10)],
  },
];
