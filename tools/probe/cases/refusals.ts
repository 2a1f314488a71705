// Error statuses: which to retry, and when.

import type { ProviderSettings } from '../../../mock-provider/settings.ts';
import type { Case } from '../case.ts';
import { FLAWS } from '../flaws.ts';
import { asksAtMost, asksOnce, backsOff, ends, recovers, spreadsOut, waitsAsTold } from '../rules.ts';

const HERD = 20;
const TRIAGE = 'Retry 408, 429 and 5xx; fail at once on other statuses.';
const FINAL = 'No retry can succeed, so each one only delays the error that someone has to act on.';

function toldToWait(
  retryAfterFormat: ProviderSettings['retryAfterFormat'],
): Pick<Case, 'provider' | 'rules' | 'about'> {
  return {
    provider: { retryAfterFormat, faults: [{ status: 429, retryAfter: '3s', first: 1 }] },
    rules: [waitsAsTold(3000), recovers()],
    about: ['early'],
  };
}

type Refusal = { status: number; quota?: boolean; shouldRetry?: boolean; body?: Record<string, unknown> };

function final(refusal: Refusal): Omit<Case, 'name' | 'staged' | 'mend'> {
  return {
    why: FINAL,
    about: ['askedAgain'],
    needs: 'retry',
    provider: { faults: [refusal] },
    rules: [asksOnce, ends],
  };
}

function brief(status: number): Omit<Case, 'name' | 'mend'> {
  return {
    staged: `${status} to the first request.`,
    about: ['neverRetried'],
    provider: { faults: [{ status, first: 1 }] },
    rules: [recovers()],
  };
}

const OVERLOAD: Case = { name: 'brief-overload', mend: 'Retry a 5xx after a backoff.', ...brief(503) };
const RATE_LIMIT: Case = {
  name: 'retry-after-seconds',
  staged: '429 to the first request, with Retry-After: 3.',
  mend: 'Wait at least as long as Retry-After says, then retry.',
  ...toldToWait('seconds'),
};
/** A client that retries neither gets no credit for holding back in another case. */
export const RETRY_CONTROLS = [OVERLOAD, RATE_LIMIT];

export const REFUSALS: Case[] = [
  { name: 'bad-key', staged: '401 to every request.', mend: TRIAGE, ...final({ status: 401 }) },
  { name: 'bad-request', staged: '400 to every request.', mend: TRIAGE, ...final({ status: 400 }) },
  { name: 'payment-required', staged: '402 to every request.', mend: TRIAGE, ...final({ status: 402 }) },
  {
    name: 'no-credit',
    staged: '429 to every request, with a body that says the quota is used up.',
    mend: 'Read the body of a 429, and stop on insufficient_quota or a spend limit.',
    ...final({ status: 429, quota: true }),
  },
  {
    name: 'empty-balance',
    staged: '429 to every request, with a code of its own and a message that the balance is insufficient.',
    mend: 'Read the message of a 429 too: some providers have no known code for an empty balance.',
    ...final({
      status: 429,
      body: { error: { code: '7001', message: 'Insufficient balance. Please top up.' } },
    }),
  },
  {
    name: 'context-overflow',
    staged: '500 to every request, with the code context_length_exceeded, as from a gateway.',
    mend: "Let an error's code overrule its status: a prompt that is too long stays too long.",
    ...final({
      status: 500,
      body: { error: { code: 'context_length_exceeded', message: 'The prompt is too long.' } },
    }),
  },
  {
    name: 'error-in-200',
    staged: '200 to every request, with a JSON body that has no answer, and an error under a key of its own.',
    why: 'The caller gets nothing, or waits through retries, and never sees what the provider said.',
    mend: 'Fail on a 200 that holds no answer, show its body, and do not retry.',
    about: ['empty', 'askedAgain'],
    provider: { faults: [{ status: 200, body: { result: { code: 7002, text: 'No such plan.' } } }] },
    rules: [asksOnce, ends],
  },
  {
    name: 'told-to-retry',
    staged: '400 to the first request, with x-should-retry: true.',
    mend: 'Let x-should-retry overrule the status.',
    about: ['neverRetried'],
    provider: { faults: [{ status: 400, shouldRetry: true, first: 1 }] },
    rules: [recovers()],
  },
  {
    name: 'told-not-to-retry',
    staged: '503 to every request, with x-should-retry: false.',
    mend: 'Let x-should-retry overrule the status.',
    ...final({ status: 503, shouldRetry: false }),
  },
  OVERLOAD,
  { name: 'request-timeout', mend: 'Retry a 408, although it is a 4xx.', ...brief(408) },
  {
    name: 'overloaded',
    mend: "Retry every 5xx, not a list of them: 529 is Anthropic's overload.",
    ...brief(529),
  },
  {
    name: 'outage',
    staged: '500 to every request.',
    why: FLAWS.askedTooOften.why,
    mend: FLAWS.askedTooOften.mend,
    about: [],
    needs: 'retry',
    provider: { faults: [{ status: 500 }] },
    rules: [asksAtMost(8), ends],
  },
  RATE_LIMIT,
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
    about: ['early', 'late'],
  },
  {
    name: 'retry-after-body',
    staged: '429 to the first request, with a wait of 3 s named only in its body.',
    mend: 'With no Retry-After, look for a RetryInfo among the details of the error.',
    ...toldToWait('body'),
  },
  {
    name: 'retry-after-402',
    staged: '402 to the first request, with Retry-After: 3, as when running calls hold the credit.',
    mend: 'Obey Retry-After with every status.',
    about: ['neverRetried', 'early'],
    provider: { faults: [{ status: 402, retryAfter: '3s', first: 1 }] },
    rules: [waitsAsTold(3000), recovers()],
  },
  {
    name: 'retry-after-long',
    staged: '429 to the first request, with Retry-After: 90. Waiting and giving up both pass.',
    why: 'A client that ignores a wait because it is long retries just when the provider is most loaded.',
    mend: 'If the wait is longer than you can afford, fail; do not fall back on a shorter one.',
    about: ['early'],
    needs: 'retry',
    provider: { faults: [{ status: 429, retryAfter: '90s', first: 1 }] },
    rules: [waitsAsTold(90_000)],
  },
  {
    name: 'retry-after-junk',
    staged: '429 to the first four requests, with Retry-After: soon.',
    why: 'A wait that parses to NaN or zero turns the retries into a tight loop.',
    mend: 'Fall back on the backoff when the header cannot be read.',
    about: ['noWait'],
    provider: { retryAfterFormat: 'junk', faults: [{ status: 429, first: 4 }] },
    needsQuiet: true,
    rules: [backsOff(40), ends],
  },
  {
    name: 'herd',
    staged: `503 to ${HERD} calls made at the same moment.`,
    why: FLAWS.inStep.why,
    mend: FLAWS.inStep.mend,
    about: [],
    provider: { faults: [{ status: 503, until: '1ms' }] },
    caller: { calls: HERD },
    rules: [spreadsOut(HERD, 10), recovers(HERD)],
  },
];
