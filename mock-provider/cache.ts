// The prompt cache: which prefixes the provider has seen lately.

import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import * as z from 'zod';
import { estimatedTokens } from '../lib/limits/token-charge.ts';
import { positiveDuration } from '../lib/time/duration.ts';
import type { ProviderRequest } from './request.ts';

const MOST_PREFIXES = 100_000;
/** Text is matched in steps of 128 tokens, as OpenAI matches it. */
const STEP_CHARACTERS = 512;

export const cacheKeys = z.strictObject({
  lifetime: positiveDuration.default(300_000).describe('How long a prefix is kept after its last use'),
  minTokens: z.int().min(1).default(1024).describe('A shorter prefix is not kept'),
  read: z.number().min(0).default(0.1).describe('The price of a cached token, as a multiple of price.input'),
  write: z.number().min(0).optional().describe('The same for a token that is put in the cache. Default: 1'),
  saves: z
    .number()
    .min(0)
    .max(1)
    .default(0.8)
    .describe('The share of the wait for the first token that a wholly cached prompt saves'),
  countsAgainstLimits: z.boolean().optional().describe('Whether cached tokens count. Default: true'),
});

export interface Prefix {
  key: string;
  tokens: number;
}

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

  /** Those of the request's prefixes that are long enough to be kept, the shortest first. */
  prefixesOf({ script, inputTokens, model = '', prompt = '' }: ProviderRequest): Prefix[] {
    const prefixes = script ? [{ key: script.prefixKey, tokens: inputTokens }] : stepsOf(prompt);
    return prefixes
      .filter(({ tokens }) => tokens >= this.settings.minTokens)
      .map(({ key, tokens }) => ({ key: `${key} ${model}`, tokens: Math.min(tokens, inputTokens) }));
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

/** Each key is a digest of all the text so far, so that no prompt is kept. */
function stepsOf(text: string): Prefix[] {
  const steps: Prefix[] = [];
  const digest = sha256.create();
  for (let end = STEP_CHARACTERS; end <= text.length; end += STEP_CHARACTERS) {
    digest.update(utf8ToBytes(text.slice(end - STEP_CHARACTERS, end)));
    steps.push({ key: bytesToHex(digest.clone().digest()), tokens: estimatedTokens(end) });
  }
  return steps;
}
