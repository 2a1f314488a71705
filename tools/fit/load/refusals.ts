// Which failures a queue caused: those that waited too long, and those that found it full.

import { mode } from 'simple-statistics';
import { CANCELLED, SUCCEEDED } from '../../../runner/logs/status-codes.ts';
import type { FittedProvider } from '../provider.ts';
import { ascending, quantile, roundest, spellTime } from '../quantiles.ts';
import { isServed, type Visit, waitOf } from './visits.ts';

export type FittedQueue = NonNullable<FittedProvider['queue']>;

const FEWEST = 3;
/** How far the waits of one timeout may differ, with the network's delay and a busy machine. */
const SLACK = 0.1;

export function findRefusals(visits: Visit[]): { queue: FittedQueue; refused: Visit[] } {
  const failed = visits.filter(
    ({ request: { status } }) => status !== SUCCEEDED && status !== CANCELLED && status >= 400,
  );
  const tookOf = ({ arrival, end }: Visit): number => end - arrival;
  const longestWait = quantile(ascending(visits.filter(isServed).map(waitOf)), 0.98);
  const late = failed.filter(
    (visit) => longestWait > 0 && Math.min(tookOf(visit), waitOf(visit)) >= (1 - SLACK) * longestWait,
  );
  const times = ascending(late.map(tookOf));
  const usual = quantile(times, 0.5);
  const alike = late.filter((visit) => Math.abs(tookOf(visit) - usual) <= SLACK * usual);
  const timedOut = alike.length >= Math.max(FEWEST, late.length / 2) ? alike : [];

  const { max, turnedAway } = findMax(
    visits,
    new Set(failed.filter((visit) => tookOf(visit) <= waitOf(visit) / 2 && waitOf(visit) > 0)),
  );
  const refused = [...timedOut, ...turnedAway];
  if (refused.length === 0) return { queue: {}, refused };
  const timeout = timedOut.length > 0 ? spellTime(roundest(0.98 * usual, usual)) : undefined;
  const status = mode(refused.map(({ request }) => request.status));
  return { queue: { ...(max !== undefined && { max }), ...(timeout && { timeout }), status }, refused };
}

/** The length from which on the most requests failed at once, less those that got in. */
function findMax(visits: Visit[], quick: Set<Visit>): { max?: number; turnedAway: Visit[] } {
  const longestFirst = visits.filter((visit) => waitOf(visit) > 0).sort((a, b) => b.ahead - a.ahead);
  let [gain, most, max] = [0, 2 * FEWEST, Infinity];
  for (const [index, visit] of longestFirst.entries()) {
    gain += quick.has(visit) ? 1 : -1;
    if (gain > most && longestFirst[index + 1]?.ahead !== visit.ahead) [most, max] = [gain, visit.ahead];
  }
  // Near the edge, the order of two events is in doubt.
  const turnedAway = [...quick].filter(({ ahead }) => ahead >= max - 1);
  return { max: Number.isFinite(max) ? max : undefined, turnedAway };
}
