// The prompt cache: which prefixes the provider has seen lately.

import * as z from 'zod';
import { positiveDuration } from '../lib/time/duration.ts';
import { type CacheUse, cacheUseFor } from './prefixes.ts';
import type { ProviderRequest } from './request.ts';
import type { Prefix } from './script.ts';

const MOST_PREFIXES = 100_000;

export const cacheKeys = z.strictObject({
  lifetime: positiveDuration.default(300_000).describe('How long a prefix is kept after its last use'),
  minTokens: z.int().min(1).default(1024).describe('A shorter prefix is not kept'),
  read: z
    .number()
    .min(0)
    .default(0.1)
    .describe('The price of a cached token, as a multiple of `price.input`'),
  write: z.number().min(0).optional().describe('The same for a token that is put in the cache; default: 1'),
  saves: z
    .number()
    .min(0)
    .max(1)
    .default(0.8)
    .describe(
      'The share of the wait for the first token that a wholly cached prompt saves. The default is assumed',
    ),
  countsAgainstLimits: z
    .boolean()
    .optional()
    .describe('Whether cached tokens count against the limits; default: `true`'),
  optIn: z
    .boolean()
    .optional()
    .describe(
      'Whether a module, a command or a client of `serve` must ask with cache_control. Other clients are taken to ask; default: `false`',
    ),
});

interface Entry {
  tokens: number;
  /** When the response that wrote it begins. Until then only `earlierTokens` can be read. */
  readyAt: number;
  earlierTokens: number;
  expiresAt: number;
}

export class PromptCache {
  /** The least recently used first. */
  private readonly entries = new Map<string, Entry>();
  /** A live iterator, because a fresh one would walk past every deleted entry again. */
  private oldest: Iterator<string> | undefined;

  constructor(private readonly settings: z.output<typeof cacheKeys>) {}

  /** Those of the request's prefixes that are long enough to be kept. */
  useFor(request: ProviderRequest): CacheUse {
    const { inputTokens, model = '' } = request;
    const forModel = (prefixes: Prefix[]): Prefix[] =>
      prefixes
        .filter(({ tokens }) => tokens >= this.settings.minTokens)
        .map(({ key, tokens }) => ({ key: `${key} ${model}`, tokens: Math.min(tokens, inputTokens) }));
    const { reads, writes } = cacheUseFor(request);
    const readable = forModel(reads);
    return { reads: readable, writes: writes === reads ? readable : forModel(writes) };
  }

  /** How many tokens can be read from the cache. */
  find(prefixes: Prefix[], now: number): number {
    return prefixes.reduce(
      (most, { key, tokens }) => Math.max(most, Math.min(tokens, this.readable(key, now))),
      0,
    );
  }

  /** Requests that arrive before `readyAt` miss, so a herd misses together. */
  keep(prefixes: Prefix[], now: number, readyAt: number): void {
    const { entries } = this;
    for (const { key, tokens } of prefixes) {
      const known = entries.get(key);
      const isBeingWritten = known?.tokens === tokens && now < known.readyAt;
      const entry = {
        tokens,
        readyAt: isBeingWritten ? Math.min(known.readyAt, readyAt) : readyAt,
        earlierTokens: this.readable(key, now),
        expiresAt: readyAt + this.settings.lifetime,
      };
      entries.delete(key);
      entries.set(key, entry);
      if (entries.size <= MOST_PREFIXES) continue;
      this.oldest ??= entries.keys();
      entries.delete(this.oldest.next().value);
    }
  }

  private readable(key: string, now: number): number {
    const entry = this.entries.get(key);
    if (!entry || now >= entry.expiresAt) return 0;
    return now < entry.readyAt ? entry.earlierTokens : entry.tokens;
  }
}
