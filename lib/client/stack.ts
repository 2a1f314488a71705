import type { z } from 'zod';
import type { Clock } from '../time/clock.ts';
import type { Call, Policy } from './call.ts';
import { failure } from './outcome.ts';
import { breaker } from './policies/breaker.ts';
import { deadline } from './policies/deadline.ts';
import { gate } from './policies/gate.ts';
import { idempotencyKey } from './policies/idempotency-key.ts';
import { limiter } from './policies/limiter.ts';
import { retry } from './policies/retry.ts';
import { timeout } from './policies/timeout.ts';

/**
 * Every policy under its scenario key, the outermost first. Whatever follows `retry` applies to each
 * attempt. The limiter follows the gate so that a permit is spent when the request leaves, not before.
 */
const POLICIES = { deadline, idempotencyKey, retry, gate, breaker, limiter, timeout };

type PolicyShape = { [Key in keyof typeof POLICIES]: z.ZodOptional<(typeof POLICIES)[Key]['options']> };
export type PolicyOptions = z.output<z.ZodObject<PolicyShape>>;

const policies: [string, Policy<z.ZodType>][] = Object.entries(POLICIES);

export const policyShape = Object.fromEntries(
  policies.map(([key, policy]) => [key, policy.options.optional()]),
) as PolicyShape;

/** One client: the transport inside the policies that `options` turns on. */
export function withPolicies(transport: Call, options: PolicyOptions, clock: Clock): Call {
  return policies.reduceRight(
    (inner, [key, policy]) => {
      const chosen = options[key as keyof PolicyOptions];
      return chosen === undefined ? inner : policy.wrap(inner, chosen, clock);
    },
    observed(transport, clock),
  );
}

function observed(transport: Call, clock: Clock): Call {
  return (context) => {
    const { stop } = context;
    // Calls that share a deadline free each other's gate slots as they expire. None of them may be sent.
    if (clock.now() >= stop.deadlineAt) stop.fire({ type: 'timeout', timer: 'deadline' });
    if (stop.cause) return Promise.resolve(failure(stop.cause));
    context.observer.sent?.();
    return transport(context).then((outcome) => {
      context.observer.ended?.(outcome);
      return outcome;
    });
  };
}
