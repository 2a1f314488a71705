// Spells in which the first token comes late, or the tokens after it come slowly.

import type { LoggedRequest } from '../../../runner/logs/log.ts';
import type { SlownessRule } from '../provider.ts';
import { ascending, quantile } from '../quantiles.ts';
import { leadMeter, type Meter, paceOf, timeMeter } from '../times.ts';
import { findRuns, type Run } from './runs.ts';
import { countJobs, edgesOf, hitsSeveralJobs, type Spell, shareOfJobs } from './spell.ts';

/** A request counts as slow at each of these multiples of the lower quartile in turn. */
const BARS = [1.5, 2, 3, 5, 10];
/** Less than this is drift, which stays in the steady distribution. */
const MIN_FACTOR = 1.3;
const MAX_FACTOR = 10_000;
/** The shares of a spell's requests that it may have slowed, since one server of several can be the slow one. */
const RATES = [1, 0.7, 0.5, 0.3, 0.15, 0.05];
const SHARES = Array.from({ length: 40 }, (_, step) => (step + 0.5) / 40);

/** Each gives a time that does not depend on the request's size, so that a burst of long prompts is no spell. */
export function slownessMeters(requests: LoggedRequest[]): [SlownessRule['only'], Meter][] {
  if (!requests.some(({ firstTextMs }) => firstTextMs !== undefined))
    return [[undefined, timeMeter(requests)]];
  return [
    ['firstToken', leadMeter(requests)],
    ['tokens', paceOf],
  ];
}

export function findSlowSpells(requests: LoggedRequest[]): Spell[] {
  return slownessMeters(requests).flatMap(([only, meter]) => {
    const measured = requests.filter((request) => meter(request) !== undefined);
    return spellsIn(measured, measured.map(meter) as number[], only);
  });
}

/** Where spells overlap, the first in the list holds, as it does among fault rules. */
function spellsIn(requests: LoggedRequest[], times: number[], only: SlownessRule['only']): Spell[] {
  const among = (places: number[]): Run[] =>
    slowRuns(places.map((at) => times[at] as number)).map(({ start, end }) => ({
      start: places[start] as number,
      end: (places[end - 1] as number) + 1,
    }));
  const isTaken = new Uint8Array(times.length);
  const free = ({ start, end }: Run): number[] =>
    Array.from({ length: end - start }, (_, step) => start + step).filter((at) => !isTaken[at]);
  const take = (run: Run): { run: Run; places: number[] } => {
    const places = free(run);
    isTaken.fill(1, run.start, run.end);
    return { run, places };
  };

  const main = slowRuns(times);
  if (main.length === 0) return [];
  // One bar cannot suit spells of every strength, so look again for worse ones inside and milder ones outside.
  const whole = { start: 0, end: times.length };
  const found = [...main.flatMap((run) => among(free(run))), ...main].map(take);
  found.push(...among(free(whole)).map(take));
  const sortedAt = (places: number[]): Float64Array => ascending(places.map((at) => times[at] as number));
  const calm = sortedAt(free(whole));
  const jobs = countJobs(requests);
  return found.flatMap(({ run, places }): Spell[] => {
    const inside = places.map((at) => requests[at] as LoggedRequest);
    if (!hitsSeveralJobs(inside)) return [];
    const { slow, rate } = strengthOf(sortedAt(places), calm);
    if (!(slow >= MIN_FACTOR)) return [];
    const effect = { slow: Math.min(MAX_FACTOR, Number(slow.toPrecision(2))), ...(only && { only }) };
    return [{ ...edgesOf(requests, run), effect, rate, share: shareOfJobs(inside, jobs) }];
  });
}

function slowRuns(times: number[]): Run[] {
  const quick = quantile(ascending(times), 0.25);
  const hits = new Uint8Array(times.length);
  const tried = BARS.map((bar) => {
    for (let at = 0; at < hits.length; at++) hits[at] = Number((times[at] as number) > bar * quick);
    return findRuns(hits);
  });
  return tried.reduce((best, each) => (each.gain > best.gain ? each : best)).runs;
}

/** The factor and the rate that turn the calm times into the spell's most nearly. */
function strengthOf(inside: Float64Array, calm: Float64Array): { slow: number; rate: number } {
  const tried = RATES.filter((rate) => rate === 1 || rate * inside.length >= 3).map((rate) => {
    const slow = quantile(inside, 1 - rate / 2) / quantile(calm, 0.5);
    const spread = (count: number, factor: number): number[] =>
      Array.from({ length: Math.round(count) }, (_, step) => factor * quantile(calm, (step + 0.5) / count));
    const mixed = ascending([...spread(100 * rate, slow), ...spread(100 * (1 - rate), 1)]);
    const distance = SHARES.reduce(
      (total, share) => total + Math.abs(Math.log(quantile(mixed, share) / quantile(inside, share))),
      0,
    );
    // A spell that slows every request is the simpler story, and the harder one for a retry.
    return { slow, rate, distance: rate === 1 ? distance / 1.5 : distance };
  });
  return tried.reduce((best, each) => (each.distance < best.distance ? each : best));
}
