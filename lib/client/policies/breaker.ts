import * as z from 'zod';
import { positiveDuration } from '../../time/duration.ts';
import { definePolicy } from '../call.ts';
import { causeOf, failure } from '../outcome.ts';
import type { Stop } from '../stop.ts';
import { isOwnDecision, isTransient } from '../triage.ts';

export const breaker = definePolicy({
  options: z
    .strictObject({
      failureRate: z
        .number()
        .gt(0)
        .max(1)
        .default(0.5)
        .describe('Opens when this share of attempts failed in a way that triage would retry'),
      window: z
        .int()
        .min(1)
        .max(10_000)
        .default(20)
        .describe('Looks at this many of the latest attempts, once there are that many'),
      cooldown: positiveDuration
        .default(5000)
        .describe('How long it stays open. Then one trial attempt closes or reopens it'),
    })
    .describe('While open, fails calls at once without sending them'),
  wrap(next, { failureRate, window, cooldown }, clock, { provider }) {
    let recent: boolean[] = [];
    let failures = 0;
    let openUntil: number | undefined;
    let trialInFlight = false;

    /** Calls that have passed the breaker and had to wait for the limiter. */
    const queued = new Set<Stop>();

    function open(): void {
      openUntil = clock.now() + cooldown;
      // From the back of the line, so that none moves up and is given a permit.
      for (const stop of [...queued].reverse())
        if (stop.isQueued) stop.fire({ type: 'breaker', retryAfterMs: cooldown });
    }

    function record(failed: boolean): void {
      recent.push(failed);
      if (failed) failures++;
      if (recent.length > window && recent.shift()) failures--;
      // Divided, because 0.28 × 25 is a little over 7 in floating point.
      if (recent.length < window || failures / window < failureRate) return;
      open();
      recent = [];
      failures = 0;
    }

    return async (context) => {
      const isTrial = openUntil !== undefined;
      if (openUntil !== undefined && (trialInFlight || clock.now() < openUntil)) {
        context.observer.turnedAway?.('breaker', provider);
        return failure({ type: 'breaker', retryAfterMs: Math.max(0, openUntil - clock.now()) });
      }
      trialInFlight = isTrial;
      const stop = context.stop.child();
      const pending = next({ ...context, stop });
      if (stop.isQueued) queued.add(stop);
      const outcome = await pending;
      queued.delete(stop);
      if (isTrial) trialInFlight = false;

      const cause = causeOf(outcome);
      if (cause?.type === 'breaker') context.observer.turnedAway?.('breaker', provider);
      // A cancelled call says nothing about the provider's health.
      if (cause && isOwnDecision(cause)) return outcome;
      const failed = cause !== undefined && isTransient(cause);
      if (isTrial) openUntil = failed ? clock.now() + cooldown : undefined;
      else if (openUntil === undefined) record(failed);
      return outcome;
    };
  },
});
