// Builds a client from its policies. A call passes inwards through those that are on, and its outcome passes
// back out. Everything after the route exists once for each provider.
//
//   call → deadline → idempotencyKey → retry → hedge → route
//   ┌────────────────────────────────────────────────────┘
//   ├→ (retry) → gate → breaker → limiter → timeout → transport
//   └→ the same for each further provider

import * as z from 'zod';
import type { Clock } from '../time/clock.ts';
import type { Call, Policy, Upstream } from './call.ts';
import { Fleet } from './fleet.ts';
import { failure } from './outcome.ts';
import { breaker } from './policies/breaker.ts';
import { deadline } from './policies/deadline.ts';
import { gate } from './policies/gate.ts';
import { hedge } from './policies/hedge.ts';
import { idempotencyKey } from './policies/idempotency-key.ts';
import { limiter } from './policies/limiter.ts';
import { retry } from './policies/retry.ts';
import { route, routeOptions } from './policies/route.ts';
import { timeout } from './policies/timeout.ts';

/** The policies of a whole call under their scenario keys, the outermost first. Beneath them is the route. */
const FOR_CALL = { deadline, idempotencyKey, retry, hedge };
/**
 * Beneath the route each provider has its own of these. The limiter follows the gate so that a permit is
 * spent when the request leaves, not before.
 */
const FOR_PROVIDER = { gate, breaker, limiter, timeout };

type Policies = Record<string, Policy<z.ZodType>>;
type Shape<Table extends Policies> = { [Key in keyof Table]: z.ZodOptional<Table[Key]['options']> };

function shapeOf<Table extends Policies>(table: Table): Shape<Table> {
  const entries = Object.entries(table).map(([key, policy]) => [key, policy.options.optional()]);
  return Object.fromEntries(entries);
}

const plainShape = shapeOf({ ...FOR_CALL, ...FOR_PROVIDER });

export const policyShape = {
  ...plainShape,
  route: routeOptions
    .extend({
      policies: z
        .record(z.string(), z.strictObject(shapeOf({ retry, ...FOR_PROVIDER })))
        .optional()
        .describe("By provider: policies in place of the client's, and a retry that comes before moving on"),
    })
    .optional()
    .describe('Sends calls to several providers, moving on after a failure that another could mend'),
  classes: z
    .record(z.string(), z.strictObject({ ...plainShape, route: routeOptions.optional() }))
    .optional()
    .describe("By class: policies in place of the client's. The others are shared by all classes"),
};
export type PolicyOptions = z.output<z.ZodObject<typeof policyShape>>;

/** One client: a transport, or those of several providers, inside the policies that `options` turns on. */
export function withPolicies(
  to: Call | readonly Upstream[],
  options: PolicyOptions,
  clock: Clock,
  fleet = new Fleet(),
): Call {
  const upstreams = typeof to === 'function' ? [{ name: '', transport: to }] : to;

  function wrapped(call: Call, table: Policies, chosen: Chosen, classes: Classes, upstream?: Upstream): Call {
    return Object.entries(table).reduceRight(
      (next, [key, policy]) =>
        byClass(key, chosen, classes, next, (own, className) => {
          const id = JSON.stringify([key, upstream?.name, className]);
          return policy.wrap(next, own, clock, {
            id,
            fleet,
            provider: upstream?.name,
            limits: upstream?.limits,
          });
        }),
      call,
    );
  }

  const stacks = new Map<string, Call>();
  /** Made on first use, because a policy need not suit a provider that nothing is routed to. */
  function callTo(name: string): Call {
    if (!stacks.has(name)) {
      const upstream = upstreams.find((other) => other.name === name) as Upstream;
      const own = options.route?.policies?.[name] ?? {};
      const call = wrapped(
        observed(upstream, clock),
        FOR_PROVIDER,
        { ...options, ...own },
        options.classes,
        upstream,
      );
      stacks.set(name, wrapped(call, { retry }, own, undefined, upstream));
    }
    return stacks.get(name) as Call;
  }

  const first = callTo(options.route?.to[0] ?? (upstreams[0] as Upstream).name);
  const routed = byClass('route', options, options.classes, first, (own) =>
    route(callTo, own as z.output<typeof routeOptions>, clock),
  );
  return wrapped(routed, FOR_CALL, options, options.classes);
}

type Chosen = Record<string, unknown>;
type Classes = Record<string, Chosen> | undefined;

/** One layer of the stack: a class that sets `key` has its own, and the rest share the client's, if any. */
function byClass(
  key: string,
  chosen: Chosen,
  classes: Classes,
  without: Call,
  make: (options: unknown, className?: string) => Call,
): Call {
  const shared = chosen[key] === undefined ? without : make(chosen[key]);
  const own = new Map<string | undefined, Call>();
  for (const [name, policies] of Object.entries(classes ?? {}))
    if (policies[key] !== undefined) own.set(name, make(policies[key], name));
  return own.size === 0 ? shared : (context) => (own.get(context.className) ?? shared)(context);
}

function observed({ name, transport }: Upstream, clock: Clock): Call {
  return (context) => {
    const { stop, observer, reason = 'first' } = context;
    // Calls that share a deadline free each other's gate slots as they expire. None of them may be sent.
    if (clock.now() >= stop.deadlineAt) stop.fire({ type: 'timeout', timer: 'deadline' });
    if (stop.cause) return Promise.resolve(failure(stop.cause));
    const answer = observer.sent?.({ provider: name, reason, isCopy: false });
    const own = typeof answer === 'object' ? answer : undefined;
    return transport(own ? { ...context, observer: own } : context).then((outcome) => {
      (own ?? observer).ended?.(outcome);
      return outcome;
    });
  };
}
