import * as z from 'zod';
import type { Clock } from '../../time/clock.ts';
import { duration } from '../../time/duration.ts';
import { backoffMs, backoffName } from '../backoff.ts';
import { type Call, type CallContext, definePolicy } from '../call.ts';
import { type Failure, failure } from '../outcome.ts';
import { mayRepeat, repeatShape } from '../repeat.ts';
import { budgetOptions, RetryBudget } from '../retry-budget.ts';
import { sleep } from '../stop.ts';
import { isOwnDecision, isRefusedForGood, isTransient, retryAfterOf } from '../triage.ts';

/**
 * A longer Retry-After ends the call, whose caller can then come back later. A deadline or unlimited attempts
 * say how patient the caller is, and so overrule this.
 */
const LONGEST_RETRY_AFTER_MS = 600_000;

const layerOptions = z.strictObject({
  attempts: z
    .union([z.int().min(1).max(1000), z.literal('unlimited')])
    .default(6)
    .describe('Counts the first. Up to 1,000, or `unlimited`'),
  on: z
    .enum(['triage', 'all'])
    .default('triage')
    .describe('`triage` retries only failures that may pass. `all` also retries others, such as a 401'),
  backoff: backoffName.default('full-jitter').describe('How the wait is drawn'),
  base: duration.default(200).describe("The first retry's ceiling, which doubles for each one after"),
  cap: duration.default(20_000).describe('The longest backoff'),
  min: duration.optional().describe('The shortest backoff, where full jitter starts too'),
  retryAfter: z
    .enum(['ignore', 'floor', 'add', 'replace'])
    .default('add')
    .describe(
      'Waits the backoff alone (`ignore`), the larger of it and Retry-After (`floor`), their sum (`add`), or Retry-After alone if there is one (`replace`), as SDKs do',
    ),
  ...repeatShape,
  ...budgetOptions,
});
type LayerOptions = z.output<typeof layerOptions>;

export const retry = definePolicy({
  options: z
    .union([layerOptions, z.array(layerOptions).min(1).max(5)])
    .describe('Tries again after a wait. A list nests layers, the outermost first'),
  wrap: (next, options, clock) =>
    [options].flat().reduceRight((inner, layer, index) => retryLayer(inner, layer, index + 1, clock), next),
});

interface RetryWait {
  ms: number;
  backoffMs: number;
  /** Counts the retry that follows this wait. */
  retries: number;
}

function retryLayer(next: Call, options: LayerOptions, layer: number, clock: Clock): Call {
  const attempts = options.attempts === 'unlimited' ? Number.POSITIVE_INFINITY : options.attempts;
  const budget = new RetryBudget(options);

  /** Apart from the loop below, since every call that waits holds that loop's variables in memory. */
  function waitAfter(outcome: Failure, context: CallContext, last?: RetryWait): RetryWait | undefined {
    const retries = last?.retries ?? 0;
    budget.noteFailure();
    if (retries + 1 >= attempts || !isWorthRetrying(outcome, options) || !budget.spend()) return undefined;

    const backoff = backoffMs(options, retries, last?.backoffMs ?? options.base, context.random);
    const retryAfterMs = retryAfterOf(outcome.cause);
    const ms = combine(options.retryAfter, backoff, retryAfterMs);
    const { cause: stopped, deadlineAt } = context.stop;
    // Nothing could be sent after such a wait, and the failure says more than a timeout would.
    if (!stopped && clock.now() + ms >= deadlineAt) return undefined;
    const isTooLong = Math.min(ms, retryAfterMs ?? 0) > LONGEST_RETRY_AFTER_MS;
    if (isTooLong && Number.isFinite(attempts) && !Number.isFinite(deadlineAt)) return undefined;
    context.observer.waited?.({ reason: 'retry', ms, layer, backoffMs: backoff, retryAfterMs });
    return { ms, backoffMs: backoff, retries: retries + 1 };
  }

  return async (context) => {
    budget.noteFirstAttempt();
    let wait: RetryWait | undefined;
    for (;;) {
      const outcome = await next(context);
      if (outcome.kind !== 'failed' && outcome.kind !== 'partial') return outcome;
      wait = waitAfter(outcome, context, wait);
      if (!wait) return outcome;
      if (!context.stop.cause) await sleep(clock, wait.ms, context.stop);
      if (context.stop.cause)
        return failure(context.stop.cause, outcome.kind === 'partial' ? outcome.text : '');
      if (wait.retries === 1) context = { ...context, reason: 'retry' };
    }
  };
}

function isWorthRetrying(outcome: Failure, options: LayerOptions): boolean {
  const { cause } = outcome;
  if (isOwnDecision(cause) || isRefusedForGood(cause) || !mayRepeat(outcome, options)) return false;
  return options.on === 'all' || isTransient(cause);
}

export function combine(
  rule: LayerOptions['retryAfter'],
  backoff: number,
  retryAfter: number | undefined,
): number {
  if (rule === 'ignore' || retryAfter === undefined) return backoff;
  if (rule === 'replace') return retryAfter;
  return rule === 'floor' ? Math.max(backoff, retryAfter) : backoff + retryAfter;
}
