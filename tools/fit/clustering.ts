// Whether trouble comes alone or in a row. That decides whether a retry helps, however rare the trouble is.

import type { LoggedRequest } from '../../runner/logs/log.ts';
import { SUCCEEDED } from '../../runner/logs/status-codes.ts';
import { wasServedOrFailed } from './provider.ts';
import { ascending, present, quantile } from './quantiles.ts';
import { slownessMeters } from './spells/slowness.ts';

export interface HitCount {
  hits: number;
  of: number;
}

/** Marks each request of a log that it can judge as hit or not. */
export type Marker = (requests: LoggedRequest[]) => boolean[];

const SLOW = {
  firstToken: 'slow_start_follows',
  tokens: 'slow_answer_follows',
  whole: 'slow_answer_follows',
} as const;
export type Clustering = 'failure_follows' | (typeof SLOW)[keyof typeof SLOW];

/** What counts as slow is settled on the real log, and then holds for its replays too. */
export function markersFor(log: LoggedRequest[]): [Clustering, Marker][] {
  const failures: Marker = (requests) =>
    requests.filter(wasServedOrFailed).map(({ status }) => status !== SUCCEEDED);
  const slow = slownessMeters(log).flatMap(([only, meter]): [Clustering, Marker][] => {
    const sorted = ascending(present(log, meter));
    if (sorted.length === 0) return [];
    // Where all are nearly as fast, the slowest tenth is not slow.
    const bar = Math.max(quantile(sorted, 0.9), 1.25 * quantile(sorted, 0.5));
    return [[SLOW[only ?? 'whole'], (requests) => present(requests, meter).map((time) => time > bar)]];
  });
  return [['failure_follows', failures], ...slow];
}

/** Of the hits, how many are followed at once by another. */
export function inARow(marks: boolean[]): HitCount {
  const tally = { hits: 0, of: 0 };
  for (let at = 0; at < marks.length - 1; at++) {
    if (!marks[at]) continue;
    tally.of++;
    if (marks[at + 1]) tally.hits++;
  }
  return tally;
}
