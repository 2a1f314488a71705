import * as z from 'zod';
import { check, dotted } from '../input/check.ts';
import { InputError } from '../input/errors.ts';
import { isBranch } from '../input/values.ts';
import { rateShape } from '../limits/rate-limits.ts';
import type { Clock } from '../time/clock.ts';
import type { Random } from '../time/random.ts';
import { RealClock } from '../time/real-clock.ts';
import { apiKey } from './api-key.ts';
import { type Chat, chatInput, estimateInput, openingOf } from './chat.ts';
import { problemIn } from './check-policies.ts';
import { extrasShape, maxTokensIn } from './extras.ts';
import { fetchTransport, wireShape } from './fetch-transport.ts';
import { Fleet } from './fleet.ts';
import type { Outcome } from './outcome.ts';
import { policyShape, withPolicies } from './stack.ts';
import { Stop } from './stop.ts';

const endpoint = z.strictObject({
  baseURL: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    // `fetch` refuses a URL with a password and quotes it, and any other query may hold a secret too.
    .regex(
      /^(?![^/]*\/\/[^/]*@)[^?#]*(\?api-version=[\w.-]+)?$/,
      'cannot hold a user name, a password or a query other than api-version',
    ),
  apiKey,
  model: z.string().min(1).default('tidegauge'),
  fetch: z.custom<typeof fetch>((value) => typeof value === 'function', 'must be a function').optional(),
  limits: z.strictObject(rateShape(z.number().min(1))).optional(),
  ...wireShape,
  ...extrasShape,
});

const commonShape = {
  stream: z.boolean().default(true),
  maxTokens: z.int().min(1).optional(),
  // To the library's users it is only a handle, so its methods stay out of their types.
  fleet: z
    .custom<object>()
    .pipe(z.instanceof(Fleet, { error: 'must come from createFleet()' }))
    .optional(),
  ...policyShape,
};
const withOneProvider = endpoint.extend(commonShape);
/** Nothing of an endpoint is inherited, so that one provider's key cannot be sent to another. */
const withProviders = z.strictObject({
  providers: z
    .record(z.string().min(1), endpoint)
    .refine((providers) => Object.keys(providers).length > 0, 'needs at least one provider'),
  ...commonShape,
});
export type ClientOptions = z.input<typeof withOneProvider> | z.input<typeof withProviders>;

/** The built-in client, for any base URL. It rejects only on a malformed `Chat`, or if `onText` throws. */
export function createClient(
  input: ClientOptions,
  clock: Clock = new RealClock(),
  random: Random = Math.random,
): (chat: Chat) => Promise<Outcome> {
  const options =
    isBranch(input) && 'providers' in input ? check(withProviders, input) : check(withOneProvider, input);
  const { stream, fleet = new Fleet() } = options;
  // A shared limiter compares its clients' times, so they all go by the first one's clock.
  const fleetClock = fleet.share('clock', () => clock);
  const endpoints = 'providers' in options ? options.providers : { '': options };
  const upstreams = Object.entries(endpoints).map(([name, settings]) => ({
    name,
    limits: settings.limits,
    transport: fetchTransport({ ...settings, fetch: settings.fetch ?? fetch }, fleetClock),
  }));
  const problem = problemIn(options, upstreams);
  if (problem) throw new InputError(`${dotted(problem.path)}: ${problem.message}`);
  const call = withPolicies(upstreams, options, fleetClock, fleet);
  const commonBody = 'providers' in options ? undefined : options.body;

  return async (chat) => {
    const { messages, body, headers, priority, class: className, conversation } = check(chatInput, chat);
    const { signal, onText } = chat;
    const allFields = { ...commonBody, ...body };
    const inputTokens = estimateInput(messages, allFields);
    const maxTokens = maxTokensIn(allFields) ?? options.maxTokens;
    const stop = new Stop();
    const cancel = (): void => stop.fire({ type: 'cancelled' });
    const thrown: unknown[] = [];
    let shown = '';
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const outcome = await call({
      request: { messages, body, headers, stream, maxTokens, inputTokens, expectedOutputTokens: 0 },
      stop,
      random,
      priority,
      className,
      conversation: () => conversation ?? openingOf(messages),
      idempotencyKey: undefined,
      watchdog: undefined,
      observer: {
        sent() {
          shown = '';
        },
        text(text) {
          shown += text;
          try {
            if (text !== '' && !stop.cause) onText?.(shown);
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
