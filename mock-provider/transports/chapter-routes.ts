// The URLs of the chapter's own server, which take any method and no key.

import * as z from 'zod';
import { check } from '../../lib/input/check.ts';
import type { ServerDialect } from '../dialects/dialect.ts';
import { openai } from '../dialects/openai.ts';
import type { ProviderRequest } from '../request.ts';

const count = z
  .string()
  .regex(/^\d{1,7}$/, 'must be a whole number of up to 7 digits')
  .transform(Number);
const chatQuery = z.object({
  max_tokens: count.optional(),
  delay: count.optional(),
  cut: count.optional(),
  how: z.enum(['reset', 'close']).default('reset'),
});

export type RouteOverrides = Partial<Pick<ProviderRequest, 'maxTokens' | 'tokenDelay' | 'effect'>>;

/** The chapter's stream has no role chunk, so its chunks can be counted as words. */
export const chapterDialect: ServerDialect = {
  ...openai,
  encoder: (head, output) => Object.assign(openai.encoder(head, output), { opening: () => '' }),
};

export const CHAPTER_ROUTES = new Map<
  string,
  (query: URLSearchParams, answerLength: number) => RouteOverrides
>([
  ['/hang', () => ({ effect: { do: 'hang' } })],
  ['/401', () => ({ effect: { do: 'refuse', status: 401, message: 'The API key is not valid.' } })],
  [
    '/v1/chat',
    (query, answerLength) => {
      const { max_tokens: maxTokens, delay, cut, how } = check(chatQuery, Object.fromEntries(query));
      const cuts = cut !== undefined && cut <= Math.min(answerLength, maxTokens ?? answerLength);
      return { maxTokens, tokenDelay: delay, effect: cuts ? { do: 'break', how, after: cut } : undefined };
    },
  ],
]);
