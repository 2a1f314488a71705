// Policies around a stand-in transport, on the virtual clock.

import { expect } from 'vitest';
import { z } from 'zod';
import { check } from '../../input/check.ts';
import { VirtualClock } from '../../time/virtual-clock.ts';
import { failure } from '../outcome.ts';
import { policyShape, withPolicies } from '../stack.ts';
import { Stop } from '../stop.ts';

export const OK = { kind: 'complete', text: 'ok' };
export const refusal = (status, retryAfterMs) =>
  failure({ type: 'status', status, message: '', retryAfterMs });

/**
 * `answer(n, context, clock)` gives the outcome of the nth attempt, from 0, and in `ms` how long it takes.
 * The test fails if `play` leaves a timer behind.
 */
export async function withClient(options, answer, play = ({ ask }) => ask()) {
  const clock = new VirtualClock();
  const sentAt = [];
  const transport = (context) =>
    new Promise((resolve) => {
      const { ms = 0, ...outcome } = answer(sentAt.push(clock.now()) - 1, context, clock);
      const timer = clock.after(ms, () => resolve(outcome));
      context.stop.listener = (cause) => {
        clock.cancel(timer);
        resolve(failure(cause));
      };
    });
  const call = withPolicies(transport, check(z.strictObject(policyShape), options), clock);
  const ask = ({ stop = new Stop(), random = () => 0.5, observer = {}, ...request } = {}) =>
    call({
      request: { stream: true, inputTokens: 10, expectedOutputTokens: 0, ...request },
      stop,
      random,
      observer,
    });
  const askMany = (count, request) => Promise.all(Array.from({ length: count }, () => ask(request)));
  const cancelAt = (ms) => {
    const stop = new Stop();
    clock.at(ms, () => stop.fire({ type: 'cancelled' }));
    return stop;
  };

  const result = await clock.run(play({ ask, askMany, cancelAt, clock }));
  expect(clock.pendingTimers).toBe(0);
  const gaps = sentAt.slice(1).map((time, index) => time - sentAt[index]);
  return { result, sentAt, gaps, endedAt: clock.now() };
}
