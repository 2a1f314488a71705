// A log's requests as visits to a server, and when each would have started if the server had only so much room.

import { Heap } from '../../../lib/collections/heap.ts';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import { CANCELLED, SUCCEEDED } from '../../../runner/logs/status-codes.ts';
import { inputOf, outputOf } from '../times.ts';

export interface Visit {
  request: LoggedRequest;
  arrival: number;
  /** When it left the queue. */
  start: number;
  first?: number;
  end: number;
  /** How many were waiting when it arrived. */
  ahead: number;
  /** Whether its times may be learnt from. A request that is held out still takes up room. */
  isKnown: boolean;
  /** Its start is only a guess, so it tells nothing of the time before its first token. */
  isRough?: boolean;
}

export interface ServerRoom {
  slots?: number;
  memory?: number;
}

/** Events this close together may have reached the server in either order. */
const TOGETHER_MS = 10;

export const isServed = ({ request }: Visit): boolean =>
  request.status === SUCCEEDED && request.latencyMs !== undefined;
export const isEvidence = (visit: Visit): boolean => visit.isKnown && isServed(visit);
export const tookRoom = (visit: Visit): boolean =>
  isServed(visit) || (visit.request.status === CANCELLED && visit.start < visit.end);
export const waitOf = ({ arrival, start }: Visit): number => start - arrival;
export const sizeOf = ({ request }: Visit): number => inputOf(request) + outputOf(request);

export function visitAt(request: LoggedRequest, arrival: number, isKnown: boolean): Visit {
  const { firstTextMs, latencyMs, failedAfterMs } = request;
  return {
    request,
    arrival,
    start: arrival,
    first: firstTextMs === undefined ? undefined : arrival + firstTextMs,
    end: arrival + (latencyMs ?? failedAfterMs ?? 0),
    ahead: 0,
    isKnown,
  };
}

/** Requests that were sent together may have reached the server in any order, which their answers show. */
export function inOrderServed(visits: Visit[]): Visit[] {
  const groups: Visit[][] = [];
  for (const visit of visits) {
    const last = groups.at(-1);
    if (last && visit.arrival - (last[0] as Visit).arrival <= TOGETHER_MS) last.push(visit);
    else groups.push([visit]);
  }
  const answered = (visit: Visit): number =>
    isServed(visit) ? (visit.first ?? visit.end) : Number.MAX_VALUE;
  return groups.flatMap((group) => group.sort((a, b) => answered(a) - answered(b)));
}

/** First come, first served. Room is freed at the ends that the log gives, so errors do not add up. */
export function queueUp(visits: Visit[], { slots = Infinity, memory = Infinity }: ServerRoom): Visit[] {
  const running = new Heap<number>();
  const waiting = new Heap<undefined>();
  let [held, freedAt] = [0, 0];
  return visits.map((visit) => {
    const { arrival, end } = visit;
    const size = sizeOf(visit);
    for (let next = running.peek(); next; next = running.peek()) {
      if (next.priority > arrival && running.size < slots && held + size <= memory) break;
      freedAt = Math.max(freedAt, next.priority);
      held -= running.pop() as number;
    }
    while ((waiting.peek()?.priority ?? Infinity) <= arrival) waiting.pop();
    const queued = {
      ...visit,
      start: freedAt > arrival + TOGETHER_MS ? freedAt : arrival,
      ahead: waiting.size,
    };
    waiting.push(Math.min(queued.start, end), undefined);
    if (tookRoom(queued)) {
      running.push(end, size);
      held += size;
    }
    return queued;
  });
}
