import * as z from 'zod';
import type { Clock } from '../../time/clock.ts';
import { positiveDuration } from '../../time/duration.ts';
import { exponential, Streams } from '../../time/random.ts';
import type { Call, CallContext } from '../call.ts';
import { type Cause, type Failure, failure, type Outcome } from '../outcome.ts';
import { failureToRetryBy, mayRepeat, repeatShape } from '../repeat.ts';
import { sleep } from '../stop.ts';
import { isTransient, retryAfterOf } from '../triage.ts';

const MAX_COOLDOWN_MS = 60_000;

export const routeOptions = z.strictObject({
  to: z
    .array(z.string())
    .min(1, 'leads nowhere: name at least one provider')
    .refine(
      (names) => new Set(names).size === names.length,
      'names a provider twice: use retry to try one again',
    )
    .describe('The providers, each tried at most once'),
  by: z
    .enum(['order', 'weight', 'fewest-in-flight', 'sticky'])
    .optional()
    .describe(
      'Chooses in the `order` given, at random by `weight`, by `fewest-in-flight` of this client (waiting calls count, and ties are drawn), or by conversation (`sticky`); default: `order`, or `weight` if there are weights',
    ),
  weights: z
    .record(z.string(), z.number().min(0))
    .optional()
    .describe('By provider, for `weight` or `sticky`. A weight of 0 makes a last resort; default: 1'),
  cooldown: positiveDuration
    .optional()
    .describe(
      'A provider that fails is left alone this long, or for its Retry-After if that is longer. Calls already in its line stay there',
    ),
  maxCooldown: positiveDuration
    .optional()
    .describe(
      'The longest that a Retry-After keeps a provider off the route; default: `1m`, or a longer `cooldown`',
    ),
  whenAllCooling: z
    .enum(['try', 'wait', 'fail'])
    .default('try')
    .describe(
      '`try` ignores the cooldowns, but for what Retry-After asked. `wait` waits for the first to end, and `fail` fails with the cause `breaker`',
    ),
  ...repeatShape,
});
export type RouteOptions = z.output<typeof routeOptions>;

interface Target {
  name: string;
  call: Call;
  weight: number;
  inFlight: number;
  coolsUntil: number;
  /** The part of the cooldown that the provider asked for. */
  askedUntil: number;
  /** Keys its draws for conversations. */
  streams: Streams;
}

/** Unlike other policies it wraps several calls, one for each provider. */
export function route(callTo: (provider: string) => Call, options: RouteOptions, clock: Clock): Call {
  const { cooldown, whenAllCooling, by = options.weights ? 'weight' : 'order' } = options;
  const { maxCooldown = Math.max(MAX_COOLDOWN_MS, cooldown ?? 0) } = options;
  const weights = new Map(Object.entries(options.weights ?? {}));
  const targets = options.to.map(
    (name): Target => ({
      name,
      call: callTo(name),
      weight: weights.get(name) ?? 1,
      inFlight: 0,
      coolsUntil: 0,
      askedUntil: 0,
      streams: Streams.fromSeed(0).for(name),
    }),
  );
  const isCooling = ({ coolsUntil }: Target): boolean => coolsUntil > clock.now();
  // A cooldown is there to send calls elsewhere. With nowhere else, it would turn one failure into an outage.
  const ignoresCooldowns = (): boolean => whenAllCooling === 'try' && targets.every(isCooling);
  const readyAt = (target: Target): number => (ignoresCooldowns() ? target.askedUntil : target.coolsUntil);
  const isReady = (target: Target): boolean => readyAt(target) <= clock.now();

  function choose(context: CallContext, tried: string[]): Target | undefined {
    const isOpen = (target: Target): boolean => isReady(target) && !tried.includes(target.name);
    if (by === 'order') return targets.find(isOpen);
    const open = targets.filter(isOpen);
    if (open.length < 2) return open[0];
    if (by === 'weight') return drawn(open, context.random());
    if (by === 'sticky') return homeAmong(open, context.conversation?.() ?? '');
    const fewest = Math.min(...open.map(({ inFlight }) => inFlight));
    const tied = open.filter(({ inFlight }) => inFlight === fewest);
    return tied[Math.floor(context.random() * tied.length)];
  }

  function cool(target: Target, cause: Cause, ms: number): void {
    const now = clock.now();
    target.askedUntil = Math.max(target.askedUntil, now + Math.min(maxCooldown, retryAfterOf(cause) ?? 0));
    target.coolsUntil = Math.max(target.coolsUntil, target.askedUntil, now + ms);
  }

  /** A hedge with no other provider left goes where its original is. */
  function chooseFirst(context: CallContext, tried: string[]): Target | undefined {
    return (
      choose(context, tried) ??
      targets.find((target) => isReady(target) && target.name === tried.at(-1)) ??
      targets.find(isReady)
    );
  }

  async function tryInTurn(first: Target, context: CallContext, tried: string[]): Promise<Outcome> {
    const failures: Failure[] = [];
    for (let target: Target | undefined = first; target; target = choose(context, tried)) {
      if (!tried.includes(target.name)) tried.push(target.name);
      const wasCooling = isCooling(target);
      target.inFlight++;
      const outcome = await target.call(failures.length === 0 ? context : { ...context, reason: 'failover' });
      target.inFlight--;
      if (outcome.kind !== 'failed' && outcome.kind !== 'partial') {
        if (wasCooling) target.coolsUntil = target.askedUntil;
        return outcome;
      }
      const { cause } = outcome;
      if (cooldown && isProvidersFault(cause)) cool(target, cause, cooldown);
      if (!anotherCouldMend(cause) || !mayRepeat(outcome, options)) return outcome;
      failures.push(outcome);
    }
    return failureToRetryBy(failures, cooldown !== undefined);
  }

  async function waitAndTry(context: CallContext, tried: string[]): Promise<Outcome> {
    const { stop } = context;
    const since = clock.now();
    while (!stop.cause) {
      const first = chooseFirst(context, tried);
      if (first) {
        context.observer.waited?.({ reason: 'cooldown', ms: clock.now() - since });
        return tryInTurn(first, context, tried);
      }
      const soonest = Math.min(...targets.map(readyAt));
      const retryAfterMs = soonest - clock.now();
      if (whenAllCooling === 'fail' || soonest >= stop.deadlineAt)
        return failure({ type: 'breaker', retryAfterMs });
      await sleep(clock, retryAfterMs, stop);
    }
    return failure(stop.cause);
  }

  return (context) => {
    const { stop, tried = [] } = context;
    const first = stop.cause ? undefined : chooseFirst(context, tried);
    return first ? tryInTurn(first, context, tried) : waitAndTry(context, tried);
  };
}

/**
 * Rendezvous hashing: every client ranks the providers alike for one conversation, with nothing to remember,
 * and a provider that drops out moves only its own conversations.
 */
function homeAmong(targets: Target[], conversation: string): Target | undefined {
  const ranks = targets.map(
    ({ streams, weight }) => exponential(streams.for(conversation).random(), 1) / weight,
  );
  return targets[ranks.indexOf(Math.min(...ranks))];
}

/** If none has any weight, the first. */
function drawn(targets: Target[], luck: number): Target | undefined {
  let left = luck * targets.reduce((total, { weight }) => total + weight, 0);
  for (const target of targets) {
    left -= target.weight;
    if (left < 0) return target;
  }
  return targets[0];
}

/** Whether other requests to the same provider are likely to fail too. A key, credit and models are its own. */
function isProvidersFault(cause: Cause): boolean {
  if (cause.type === 'status' && [401, 403, 404].includes(cause.status)) return true;
  return cause.type === 'no-credit' || isTransient(cause);
}

function anotherCouldMend(cause: Cause): boolean {
  // Even if refused for good: what is too large for one provider's limit may fit another's.
  // And an error in the body of a 200 is that provider's own.
  if (cause.type === 'status' && (cause.status === 200 || cause.status === 429 || cause.status >= 500))
    return true;
  return isProvidersFault(cause) || cause.type === 'breaker' || cause.type === 'limiter';
}
