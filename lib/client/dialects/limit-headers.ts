// One reader for both vendors' rate-limit headers, since gateways pass them on in another's dialect.

import type { Counted } from '../../limits/rate-limits.ts';

/** What a response says of one limit a minute. */
export interface LimitReport {
  counted: Counted;
  limit: number;
  remaining: number;
}

/** What the headers call each limit. */
export const LIMIT_NAMES: readonly (readonly [Counted, string])[] = [
  ['requests', 'requests'],
  ['tokens', 'tokens'],
  ['inputTokens', 'input-tokens'],
  ['outputTokens', 'output-tokens'],
];

/** Leaves out a limit whose headers are missing or make no sense. */
export function readLimitHeaders(headers: Pick<Headers, 'get'>): LimitReport[] {
  const read = (name: string, part: string): number =>
    Number(
      headers.get(`x-ratelimit-${part}-${name}`) ||
        headers.get(`anthropic-ratelimit-${name}-${part}`) ||
        Number.NaN,
    );
  return LIMIT_NAMES.map(([counted, name]) => ({
    counted,
    limit: read(name, 'limit'),
    remaining: read(name, 'remaining'),
  })).filter(({ limit, remaining }) => limit >= 1 && remaining >= 0 && Number.isFinite(limit + remaining));
}
