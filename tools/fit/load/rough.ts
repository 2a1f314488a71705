// A real server is not quite the model. vLLM takes memory as it goes, and llama.cpp does not always serve in order.
// The starts that the model infers are then right on the whole, and too rough for any one request's times.

import { ascending, median, quantile } from '../quantiles.ts';
import { isEvidence, isServed, type Visit, waitOf } from './visits.ts';

const FEWEST_EXACT = 10;
/** Inferred starts are rough if they spread the leads this many times as wide as the exact ones do. */
const TOO_WIDE = 3;
/** A lead of this many times the usual one has a wait in it. */
const HIDES_WAIT = 5;
const MAY_BE_IMPOSSIBLE = 0.05;

/** Marks such visits, and starts each that was streamed a usual lead before its first token. */
export function markRough(visits: Visit[]): Visit[] {
  const served = visits.filter(isServed);
  const leadOf = ({ start, first, end }: Visit): number => (first ?? end) - start;
  const [waiters, exact] = [
    served.filter(waitOf),
    served.filter((each) => isEvidence(each) && !waitOf(each)),
  ];
  if (exact.length < FEWEST_EXACT || waiters.length === 0) return visits;
  const usual = median(exact.map(leadOf));
  const spread = (group: Visit[]): number =>
    quantile(ascending(group.map((visit) => Math.abs(leadOf(visit) - usual))), 0.75);
  const isImpossible =
    waiters.filter((visit) => leadOf(visit) < 0).length > MAY_BE_IMPOSSIBLE * waiters.length;
  const isStreamed = waiters.some(({ first }) => first !== undefined);
  if (!isImpossible && !(isStreamed && spread(waiters) > Math.max(usual, TOO_WIDE * spread(exact))))
    return visits;
  return visits.map((visit) => {
    if (!isServed(visit) || !(waitOf(visit) > 0 || leadOf(visit) > HIDES_WAIT * usual)) return visit;
    const { arrival, first, end } = visit;
    return { ...visit, start: Math.max(arrival, (first ?? end) - usual), isRough: true };
  });
}
