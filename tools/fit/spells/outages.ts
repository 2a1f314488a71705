// Spells in which requests fail.

import { mode } from 'simple-statistics';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import { CANCELLED, SUCCEEDED } from '../../../runner/logs/status-codes.ts';
import { failureOf } from '../provider.ts';
import { findRuns } from './runs.ts';
import { countJobs, edgesOf, hitsSeveralJobs, type Spell, shareOfJobs } from './spell.ts';

const hasFailed = ({ status }: LoggedRequest): boolean => status !== SUCCEEDED;

export function findOutages(all: LoggedRequest[]): Spell[] {
  const requests = all.filter(({ status }) => status !== CANCELLED);
  const hits = new Uint8Array(requests.length).map((_, at) =>
    Number(hasFailed(requests[at] as LoggedRequest)),
  );
  const found = findRuns(hits)
    .runs.map((run) => {
      const inside = requests.slice(run.start, run.end);
      return { run, inside, failed: inside.filter(hasFailed) };
    })
    .filter(({ failed }) => hitsSeveralJobs(failed));
  const calm = found.reduce((left, { inside }) => left - inside.length, requests.length);
  const calmFailed = found.reduce(
    (left, { failed }) => left - failed.length,
    requests.filter(hasFailed).length,
  );
  const steady = calmFailed / calm;
  const jobs = countJobs(requests);
  return found
    .map(({ run, inside, failed }) => ({
      ...edgesOf(requests, run),
      effect: failureOf(mode(failed.map(({ status }) => status))),
      // The steady faults go on during the spell, and meet the requests that it lets through.
      rate: (failed.length / inside.length - steady) / (1 - steady),
      share: shareOfJobs(inside, jobs),
    }))
    .filter(({ rate }) => rate > 0);
}
