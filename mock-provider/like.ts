// What `provider.like` stands for. Each value is from the vendor's own pages as of December 2026, unless
// it says that it is assumed.

import * as z from 'zod';
import type { LimitSettings } from '../lib/limits/rate-limits.ts';

export const vendor = z.enum(['openai', 'anthropic', 'azure', 'vllm', 'llama.cpp']);
export const afterDisconnect = z.enum(['continue', 'stop', 'prompt']);
export const retryAfterFormat = z.enum([
  'auto',
  'seconds',
  'ms',
  'both',
  'body',
  'date',
  'rfc850',
  'asctime',
  'junk',
]);

interface Conventions {
  retryAfter: number | 'exact' | 'none';
  retryAfterFormat: z.output<typeof retryAfterFormat>;
  idempotencyKeys: boolean;
  afterDisconnect?: z.output<typeof afterDisconnect>;
  /** Whether requests that find no room wait, in a queue with no bound. */
  queues?: true;
  limits: Pick<LimitSettings, 'window' | 'charge' | 'per' | 'perCounts'> & { countRejected: boolean };
  cache: { write: number; countsAgainstLimits: boolean; optIn?: true };
}

/** With no `like`. */
export const PLAIN: Conventions = {
  retryAfter: 1000,
  retryAfterFormat: 'auto',
  idempotencyKeys: true,
  limits: { window: 'bucket', charge: 'used', countRejected: false },
  cache: { write: 1, countsAgainstLimits: true },
};

/** Neither server has rate limits or idempotency keys of its own, and neither names a wait. */
const SELF_HOSTED: Conventions = { ...PLAIN, retryAfter: 'none', idempotencyKeys: false, queues: true };

/** Whether the mock also refuses the requests that the real API would. Self-hosted servers are lenient. */
export function isStrict(like: z.output<typeof vendor> | undefined): boolean {
  return like !== undefined && !LIKE[like].queues;
}

export const LIKE: Record<z.output<typeof vendor>, Conventions> = {
  openai: {
    // Assumed: the SDK reads both retry headers, but no page says when they are sent.
    retryAfter: 'exact',
    retryAfterFormat: 'auto',
    // openai/openai-openapi has the header on no model route.
    idempotencyKeys: false,
    limits: {
      // Assumed from the rate limits guide, whose reset headers give the time until all is restored.
      window: 'bucket',
      // The rate limits guide.
      charge: 'larger',
      // Help article 5955604.
      countRejected: true,
    },
    // The prompt caching guide, for models from GPT-5.6 on. Earlier ones write at no surcharge.
    cache: { write: 1.25, countsAgainstLimits: true },
  },
  anthropic: {
    // The rate limits page.
    retryAfter: 'exact',
    retryAfterFormat: 'seconds',
    // The Messages API specifies no such header, and the SDK sends none.
    idempotencyKeys: false,
    // The rate limits page: a token bucket, with no reservation of max_tokens. countRejected is assumed.
    limits: { window: 'bucket', charge: 'used', countRejected: false },
    // The prompt caching and rate limits pages, for the 5 minute cache.
    cache: { write: 1.25, countsAgainstLimits: false, optIn: true },
  },
  azure: {
    // Microsoft Learn's quota page: a 429 has retry-after-ms.
    retryAfter: 'exact',
    retryAfterFormat: 'both',
    // Assumed to be as OpenAI's API, which it serves.
    idempotencyKeys: false,
    // The quota page: tokens are charged on arrival from the prompt and max_tokens, to a counter that is reset
    // each minute. Requests are checked every 1 or 10 s, and failed ones count. That those periods are fixed is
    // assumed.
    limits: { window: 'fixed', charge: 'reserved', per: 10_000, perCounts: 'requests', countRejected: true },
    // Assumed to be as OpenAI's before GPT-5.6. Provisioned deployments exempt cached tokens.
    cache: { write: 1, countsAgainstLimits: true },
  },
  // Its scheduler's source: the queue has no bound by default, and a disconnect aborts the request.
  vllm: { ...SELF_HOSTED, afterDisconnect: 'stop' },
  // Measured on build 9222: a stream stops when its client leaves, but a waiting prompt is still read.
  'llama.cpp': { ...SELF_HOSTED, afterDisconnect: 'prompt' },
};
