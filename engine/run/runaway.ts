// The ways in which a run cannot end: it retries for ever, waits for what cannot come, or fills the memory.
import type { Worker } from '../envelope/worker.ts';
import { count, LIMITS } from '../scenario/limits.ts';
import type { Job } from './job.ts';
import type { StepScript } from './step-script.ts';

const MOST_REQUESTS_AT_ONE_INSTANT = 1000;
const MOST_REQUESTS_FLAT = 2_000_000;
const MOST_REQUESTS_PER_JOB = 50;
const MOST_JOBS_NAMED = 5;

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

export function memoryShortageAt({ id }: Job, queued: number): string {
  if (2 * queued > id) return memoryShortageInQueue(queued);
  return `this machine's memory is full after ${count(id)} jobs. Every open job takes some: use fewer jobs, or spread their arrivals so that fewer wait at once.`;
}

export function memoryShortageInQueue(queued: number): string {
  return `this machine's memory is full, with ${count(queued)} requests in the provider's queue. It gets more than it can serve: set queue.max or queue.timeout, or lower the load.`;
}

/** Only a run can tell how many turns its users send. */
export function excessOf(calls: number, { user }: Job): string | undefined {
  if (user === undefined || calls <= LIMITS.jobs) return undefined;
  return `its users passed the limit of ${count(LIMITS.jobs)} jobs a run, counting each step. Use fewer users, a longer think or a shorter for.`;
}

export function standstillOf(worker: Worker<Job>): string {
  const ids = [...worker.open()].filter(({ place }) => place === 'running').map(({ item }) => item.id);
  const more = ids.splice(MOST_JOBS_NAMED).length;
  const jobs =
    ids.length === 1 ? `job ${ids[0]} is` : `jobs ${ids.join(', ')}${more ? ` and ${more} more` : ''} are`;
  return `the run can never advance: ${jobs} waiting in the client, with no timer set and no request open. If it waits on real I/O, use --clock real.`;
}
