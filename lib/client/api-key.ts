import * as z from 'zod';

/** Fixed, so that it cannot quote the key. */
const COMPLAINT = 'must be text with no spaces';

/** What a header can carry as it is. */
export const apiKey = z.string(COMPLAINT).regex(/^[!-~]+$/, COMPLAINT);

const SECRET_HEADER = /key|token|secret|auth|cookie/;
/** A shorter key is likely a dummy such as `x`, which also occurs inside ordinary words. */
const SHORTEST_DISTINCT = 8;

/** Providers and `fetch` both quote a bad key in their errors. */
export function withoutKeys(message: string, key: string, headers: Record<string, string>): string {
  const others = Object.entries(headers)
    .filter(([name]) => SECRET_HEADER.test(name) && name !== 'idempotency-key')
    .map(([, value]) => value.trim().replace(/^(bearer|basic) +/i, ''));
  const patterns = [key, ...others]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((secret) => {
      const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return secret.length < SHORTEST_DISTINCT ? `(?<![\\w-])${literal}(?![\\w-])` : literal;
    });
  return message.replace(new RegExp(patterns.join('|'), 'g'), '[key]');
}
