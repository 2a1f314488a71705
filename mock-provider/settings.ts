import { z } from 'zod';
import { apiKey } from '../lib/client/api-key.ts';
import { windowKind } from '../lib/limits/rate-window.ts';
import { tokenCharge } from '../lib/limits/token-charge.ts';
import { duration } from '../lib/time/duration.ts';
import { CHAPTER_ANSWER } from './answer.ts';
import { faultRule } from './faults/rules.ts';

export const providerSettings = z.strictObject({
  concurrency: z
    .union([z.int().min(1), z.literal('unlimited')])
    .default('unlimited')
    .describe('Generations at once; any other request gets 429'),
  firstTokenDelay: duration.default(0).describe("Added before the first token's own delay"),
  tokenDelay: duration.default(60).describe('The wait before each token'),
  slowdown: duration
    .default(0)
    .describe('Added to firstTokenDelay for each generation in flight at the start'),
  retryAfter: z
    .union([duration, z.enum(['exact', 'none'])])
    .default(1000)
    .describe('What a 429 tells the client; exact is the time until there is room'),
  retryAfterFormat: z
    .enum(['auto', 'seconds', 'ms', 'date', 'rfc850', 'asctime', 'junk'])
    .default('auto')
    .describe('auto sends whole seconds, and retry-after-ms too where they would round'),
  limits: z
    .strictObject({
      rpm: z.number().min(1).optional().describe('Requests a minute'),
      tpm: z.number().min(1).optional().describe('Tokens a minute'),
      window: windowKind.default('bucket'),
      charge: tokenCharge.default('used'),
      countRejected: z.boolean().default(false).describe('Whether a rejected request counts against rpm'),
    })
    .optional(),
  price: z
    .strictObject({ input: z.number().min(0).default(0), output: z.number().min(0).default(0) })
    .optional()
    .describe('Per million tokens'),
  faults: z.array(faultRule).max(100).default([]).describe('The first rule that matches applies'),
  afterDisconnect: z
    .enum(['continue', 'stop'])
    .default('continue')
    .describe('Whether a generation goes on, billed and in its slot, after the client has left'),
  idempotencyKeys: z.boolean().default(true).describe('Whether Idempotency-Key is honoured'),
  answer: z.string().max(10_000).regex(/\S/, 'must have a word').default(CHAPTER_ANSWER),
  lineEnding: z.enum(['lf', 'crlf', 'cr']).default('lf').describe('Of a stream'),
  splitBytes: z.int().min(1).optional().describe('Writes a stream in pieces of this many bytes'),
  apiKey: apiKey.optional().describe('The one key that serve accepts'),
});

export type ProviderSettings = z.output<typeof providerSettings>;
