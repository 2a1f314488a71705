// Policies around a stand-in transport, on the virtual clock.

import { expect } from 'vitest';
import * as z from 'zod';
import { check } from '../../input/check.ts';
import { VirtualClock } from '../../time/virtual-clock.ts';
import { Fleet } from '../fleet.ts';
import { failure } from '../outcome.ts';
import { policyShape, withPolicies } from '../stack.ts';
import { Stop } from '../stop.ts';

export const OK = { kind: 'complete', text: 'ok' };
export const refusal = (status, retryAfterMs) =>
  failure({ type: 'status', status, message: '', retryAfterMs });

/**
 * `answer(n, context, clock, provider)` gives the outcome of the nth attempt, from 0, in `ms` how long it
 * takes, and in `textMs` when its text comes. The providers are a, b and c, each with a limit of 100 rpm.
 * The test fails if `play` leaves a timer behind.
 */
export async function withClient(options, answer, play = ({ ask }) => ask()) {
  const clock = new VirtualClock();
  const fleet = new Fleet();
  const attempts = [];
  const transportTo = (provider) => (context) =>
    new Promise((resolve) => {
      const attempt = { provider, reason: context.reason, at: clock.now() };
      const { ms = 0, textMs, ...outcome } = answer(attempts.push(attempt) - 1, context, clock, provider);
      const text = () => context.observer.text?.(outcome.text, 1, clock.now());
      const timers = [
        textMs === undefined ? undefined : clock.after(textMs, text),
        clock.after(ms, () => end(outcome)),
      ];
      function end(ending) {
        for (const timer of timers) clock.cancel(timer);
        attempt.endedAt ??= clock.now();
        resolve(ending);
      }
      context.stop.listener = (cause) => end(failure(cause));
    });
  const upstreams = ['a', 'b', 'c'].map((name) => ({
    name,
    transport: transportTo(name),
    limits: { rpm: 100 },
  }));

  /** Another client of the same fleet. */
  function client() {
    const call = withPolicies(upstreams, check(z.strictObject(policyShape), options), clock, fleet);
    return ({ stop = new Stop(), random = () => 0.5, observer = {}, priority, className, ...request } = {}) =>
      call({
        request: { stream: true, inputTokens: 10, expectedOutputTokens: 0, ...request },
        stop,
        random,
        observer,
        priority,
        className,
      });
  }
  const ask = client();
  const askMany = (count, request) => Promise.all(Array.from({ length: count }, () => ask(request)));
  const askAt = (ms, request) => clock.sleep(ms).then(() => ask(request));
  const cancelAt = (ms) => {
    const stop = new Stop();
    clock.at(ms, () => stop.fire({ type: 'cancelled' }));
    return stop;
  };

  const result = await clock.run(play({ ask, askMany, askAt, cancelAt, client, clock }));
  expect(clock.pendingTimers).toBe(0);
  const sentAt = attempts.map(({ at }) => at);
  const gaps = sentAt.slice(1).map((time, index) => time - sentAt[index]);
  const path = attempts.map(({ provider }) => provider).join('');
  return { result, attempts, path, sentAt, gaps, endedAt: clock.now() };
}
