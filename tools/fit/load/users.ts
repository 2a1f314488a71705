// A benchmark's log says how many users it had, each sending a request as soon as the last one ended.

import { Heap } from '../../../lib/collections/heap.ts';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import { type Visit, visitAt } from './visits.ts';

export interface Level {
  users: number;
  requests: LoggedRequest[];
}

/** The least that a scenario allows. */
export const THINK = '1ms';
/** A column that takes a new value for every few rows counts what was in flight, and not a benchmark's users. */
const FEWEST_IN_A_ROW = 10;

/** The fewest users first. There are none unless every request says how many there were. */
export function levelsIn(requests: LoggedRequest[]): Level[] {
  const levels = new Map<number, LoggedRequest[]>();
  let changes = 0;
  for (const [index, request] of requests.entries()) {
    const { concurrency: users, timeMs } = request;
    if (!users) return [];
    if (timeMs !== undefined && users !== (requests[index - 1] ?? request).concurrency) changes++;
    if (!levels.has(users)) levels.set(users, []);
    levels.get(users)?.push(request);
  }
  if (changes > requests.length / FEWEST_IN_A_ROW + levels.size) return [];
  return [...levels].map(([users, requests]) => ({ users, requests })).sort((a, b) => a.users - b.users);
}

/** In order of arrival. With no timestamps, each level's rows go in turn to whichever user is free first. */
export function visitsIn(requests: LoggedRequest[], isKnown: (request: LoggedRequest) => boolean): Visit[] {
  if (requests[0]?.timeMs !== undefined)
    return requests.map((request) => visitAt(request, request.timeMs as number, isKnown(request)));
  let lastEnd = 0;
  return levelsIn(requests).flatMap(({ users, requests }) => {
    const busy = new Heap<number>();
    const from = lastEnd + 1000;
    return requests.map((request) => {
      const visit = visitAt(request, busy.size < users ? from : (busy.pop() as number), isKnown(request));
      busy.push(visit.end, visit.end);
      lastEnd = Math.max(lastEnd, visit.end);
      return visit;
    });
  });
}
