import * as z from 'zod';
import { apiKey } from '../lib/client/api-key.ts';
import { limitShape, RATE_KEYS } from '../lib/limits/rate-limits.ts';
import { windowKind } from '../lib/limits/rate-window.ts';
import { tokenCharge } from '../lib/limits/token-charge.ts';
import { distributionOf } from '../lib/time/distribution.ts';
import { duration } from '../lib/time/duration.ts';
import { CHAPTER_ANSWER } from './answer.ts';
import { batchingSettings } from './batch.ts';
import { cacheKeys } from './cache.ts';
import { faultRule } from './faults/rules.ts';
import { gatewaySettings } from './gateway-settings.ts';
import { afterDisconnect, LIKE, PLAIN, retryAfterFormat, vendor } from './like.ts';
import { queueSettings } from './queue-settings.ts';

/**
 * A `provider` block as it is written. The keys that `like` sets have no default here: once written out,
 * a default could not be told from an override when blocks are merged.
 */
export const providerKeys = z.strictObject({
  like: vendor
    .optional()
    .describe(
      'Counts limits, queues, refuses and ignores idempotency keys as this provider does. Any key overrides it',
    ),
  concurrency: z
    .union([z.int().min(1), z.literal('unlimited')])
    .default('unlimited')
    .describe('Generations at once; any other request gets 429, or waits in the queue'),
  queue: queueSettings
    .optional()
    .describe('Makes a request that finds no room wait its turn. {} has no bound'),
  batching: batchingSettings.optional().describe('Makes generations slow one another down'),
  firstTokenDelay: distributionOf(duration).default(0).describe("Added before the first token's own delay"),
  inputTokenDelay: duration
    .optional()
    .describe('Added to firstTokenDelay for each input token; default: `0ms`'),
  tokenDelay: distributionOf(duration)
    .default(60)
    .describe('The wait before each token, those of reasoning included'),
  embeddingDelay: distributionOf(duration)
    .optional()
    .describe('The whole time of an embedding or a token count; default: `100ms`, assumed'),
  slowdown: duration
    .default(0)
    .describe('Added to firstTokenDelay for each generation in flight at the start'),
  retryAfter: z
    .union([duration, z.enum(['exact', 'none'])])
    .optional()
    .describe(
      'The wait that a 429 names: a duration, `none`, or `exact` for the time until there is room; default: `1s`',
    ),
  retryAfterFormat: retryAfterFormat
    .optional()
    .describe(
      '`auto` sends whole seconds, and `retry-after-ms` too where they would round. Or `seconds`, `ms`, `both`, `date`, `rfc850`, `asctime`, `junk`, or `body` for a RetryInfo and no header. All round up; default: `auto`',
    ),
  limits: z
    .strictObject({
      ...limitShape,
      window: windowKind
        .optional()
        .describe(
          'A `bucket` starts full and refills continuously, `fixed` refills at each minute of the run, and `sliding` counts each request for exactly a minute; default: `bucket`',
        ),
      charge: tokenCharge.optional().describe(`${tokenCharge.description}; default: \`used\``),
      countRejected: z
        .boolean()
        .optional()
        .describe('Whether a rejected request counts against `rpm`; default: `false`'),
    })
    .optional(),
  price: z
    .strictObject({
      input: z.number().min(0).default(0),
      output: z.number().min(0).default(0),
      embedding: z.number().min(0).optional().describe('Default: input'),
    })
    .optional()
    .describe(
      'What a million tokens cost, as `{ input, output, embedding }`. An embedding costs as input unless stated',
    ),
  cache: cacheKeys.optional().describe('Makes a recently seen prefix cheaper and quicker'),
  gateway: gatewaySettings.optional().describe('A proxy in front of the provider'),
  faults: z
    .array(faultRule)
    .max(100)
    .default([])
    .describe('The first rule that matches applies, beside the first slow one'),
  afterDisconnect: afterDisconnect
    .optional()
    .describe(
      'Whether a request whose client has left keeps its place and is generated and billed (`continue`), is dropped (`stop`), or is dropped once its prompt is read (`prompt`); default: `continue`',
    ),
  idempotencyKeys: z.boolean().optional().describe('Whether Idempotency-Key is honoured. Default: true'),
  toolCalls: z
    .int()
    .min(0)
    .max(1000)
    .optional()
    .describe('How many turns call a tool before the answer, if a request offers tools; default: 0'),
  streamReasoning: z
    .boolean()
    .optional()
    .describe('Sends reasoning as it is made, in place of silence; default: `false`'),
  contextWindow: z.int().min(1).optional().describe('A prompt of more tokens gets 400'),
  contentParts: z.boolean().optional().describe("Sends a chat completion's content as a list of typed parts"),
  answer: z
    .string()
    .max(10_000)
    .regex(/\S/, 'must have a word')
    .default(CHAPTER_ANSWER)
    .describe("The text, which a job's outputTokens repeats or cuts"),
  lineEnding: z.enum(['lf', 'crlf', 'cr']).default('lf').describe('What ends the lines of a stream'),
  splitBytes: z
    .int()
    .min(1)
    .optional()
    .describe('Writes a stream in pieces of this many bytes, also inside a character'),
  apiKey: apiKey.optional().describe('The one key that serve accepts'),
});

type Keys = z.output<typeof providerKeys>;
type Filled<Block, Key extends keyof NonNullable<Block>> = NonNullable<Block> &
  Required<Pick<NonNullable<Block>, Key>>;

/** The settings in force. */
export interface ProviderSettings
  extends Filled<Keys, 'retryAfter' | 'retryAfterFormat' | 'idempotencyKeys' | 'afterDisconnect'> {
  limits?: Filled<Keys['limits'], 'window' | 'charge' | 'countRejected'>;
  cache?: Filled<Keys['cache'], 'write' | 'countsAgainstLimits'>;
}

/** A block with what it leaves out taken from `like`. */
export function withConventions(keys: Keys): ProviderSettings {
  const {
    limits,
    cache,
    queues,
    afterDisconnect = 'continue',
    ...usual
  } = keys.like ? LIKE[keys.like] : PLAIN;
  const settings = {
    ...withDefaults(keys, { ...usual, afterDisconnect }),
    limits: keys.limits && withDefaults(keys.limits, limits),
    cache: keys.cache && withDefaults(keys.cache, cache),
  };
  if (queues && hasBoundedRoom(keys)) settings.queue ??= queueSettings.parse({});
  return settings;
}

/** A whole block, after any merging. */
export const providerSettings = z.codec(
  providerKeys
    .refine((keys) => !keys.queue?.forLimits || RATE_KEYS.some((key) => keys.limits?.[key]), {
      path: ['queue', 'forLimits'],
      error: 'has no limit to wait for. Set one, such as limits.rpm',
    })
    .refine((keys) => !keys.queue || keys.queue.forLimits || hasBoundedRoom(keys), {
      path: ['queue'],
      error: 'has nothing to wait for. Set concurrency or batching.memory, or limits with queue.forLimits',
    }),
  z.custom<ProviderSettings>(),
  { decode: withConventions, encode: (settings) => settings },
);

function hasBoundedRoom({ concurrency, batching }: Keys): boolean {
  return concurrency !== 'unlimited' || batching?.memory !== undefined;
}

function withDefaults<Given extends object, Defaults>(given: Given, defaults: Defaults): Given & Defaults {
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...defaults, ...(Object.fromEntries(stated) as Given) };
}
