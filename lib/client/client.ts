import { z } from 'zod';
import { check } from '../input/check.ts';
import { estimatedTokens } from '../limits/token-charge.ts';
import type { Clock } from '../time/clock.ts';
import type { Random } from '../time/random.ts';
import { RealClock } from '../time/real-clock.ts';
import { apiKey } from './api-key.ts';
import type { Message } from './call.ts';
import { fetchTransport, wireShape } from './fetch-transport.ts';
import type { Outcome } from './outcome.ts';
import { policyShape, withPolicies } from './stack.ts';
import { Stop } from './stop.ts';

const clientOptions = z.strictObject({
  baseURL: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    // `fetch` refuses a URL with a password and quotes it, and a path cannot be added after a query.
    .regex(/^(?![^/]*\/\/[^/]*@)[^?#]*$/, 'cannot hold a user name, a password or a query'),
  apiKey,
  model: z.string().min(1).default('tidegauge'),
  fetch: z.custom<typeof fetch>((value) => typeof value === 'function', 'must be a function').optional(),
  stream: z.boolean().default(true),
  maxTokens: z.int().min(1).optional(),
  ...wireShape,
  ...policyShape,
});
export type ClientOptions = z.input<typeof clientOptions>;

const chatInput = z.strictObject({
  messages: z.array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() })).min(1),
  signal: z.unknown().optional(),
  onText: z.unknown().optional(),
});

export interface Chat {
  messages: readonly Message[];
  signal?: AbortSignal;
  /** Called with all of the current attempt's text so far. After a restart it begins again. */
  onText?(text: string): void;
}

/** The built-in client, for any base URL. It rejects only on a malformed `Chat`, or if `onText` throws. */
export function createClient(
  input: ClientOptions,
  clock: Clock = new RealClock(),
  random: Random = Math.random,
): (chat: Chat) => Promise<Outcome> {
  const options = check(clientOptions, input);
  const { stream, maxTokens } = options;
  const call = withPolicies(
    fetchTransport({ ...options, fetch: options.fetch ?? fetch }, clock),
    options,
    clock,
  );

  return async (chat) => {
    const { messages } = check(chatInput, chat);
    const { signal, onText } = chat;
    const characters = messages.reduce((total, { content }) => total + content.length, 0);
    const inputTokens = estimatedTokens(characters);
    const stop = new Stop();
    const cancel = (): void => stop.fire({ type: 'cancelled' });
    const thrown: unknown[] = [];
    let shown = '';
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const outcome = await call({
      request: { messages, stream, maxTokens, inputTokens, expectedOutputTokens: 0 },
      stop,
      random,
      idempotencyKey: undefined,
      watchdog: undefined,
      observer: {
        sent() {
          shown = '';
        },
        text(text) {
          shown += text;
          try {
            if (!stop.cause) onText?.(shown);
          } catch (error) {
            // The reader has walked away: free its slot and socket, and do not take this for a fault.
            thrown.push(error);
            cancel();
          }
        },
      },
    });
    signal?.removeEventListener('abort', cancel);
    if (thrown.length > 0) throw thrown[0];
    return outcome;
  };
}
