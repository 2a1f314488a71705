// A log's requests, seen as jobs.

import type { LoggedRequest } from '../../runner/logs/log.ts';

/** Each job's attempts in order, and the jobs as they arrived. */
export function jobsIn(requests: LoggedRequest[]): LoggedRequest[][] {
  const jobs: LoggedRequest[][] = [];
  // Jobs are numbered without gaps, so an array finds them several times faster than a Map.
  const open = new Array<LoggedRequest[] | undefined>(requests.length);
  for (const request of requests) {
    const attempts = open[request.job];
    if (attempts) attempts.push(request);
    else {
      jobs.push([request]);
      open[request.job] = jobs.at(-1);
    }
  }
  return jobs;
}

export const firstAttempt = (job: LoggedRequest[]): LoggedRequest => job[0] as LoggedRequest;
export const lastAttempt = (job: LoggedRequest[]): LoggedRequest => job.at(-1) as LoggedRequest;
