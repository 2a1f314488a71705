import { count } from '../scenario/limits.ts';
import type { StepScript } from './job.ts';

const MOST_REQUESTS_AT_ONE_INSTANT = 1000;
const MOST_REQUESTS_FLAT = 2_000_000;
const MOST_REQUESTS_PER_JOB = 50;

/** Tells a retry loop that would keep a run going for ever, or as good as. */
export function runawayIn(
  script: StepScript | undefined,
  now: number,
  requests: number,
  calls: number,
): string | undefined {
  const remedy = 'Give the retry a backoff or a cap on attempts, or the scenario a shorter horizon.';
  if (script) {
    script.requestsAtThatTime = script.lastRequestAt === now ? script.requestsAtThatTime + 1 : 1;
    script.lastRequestAt = now;
    if (script.requestsAtThatTime > MOST_REQUESTS_AT_ONE_INSTANT) {
      return `a job retries with no wait, so time cannot advance: over ${count(MOST_REQUESTS_AT_ONE_INSTANT)} attempts at ${count(now)} ms. Give the retry a backoff or a cap on attempts.`;
    }
  }
  const limit = MOST_REQUESTS_FLAT + MOST_REQUESTS_PER_JOB * calls;
  return requests > limit
    ? `its retries passed the limit of ${count(limit)} requests in one run. ${remedy}`
    : undefined;
}
