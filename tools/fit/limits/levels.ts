// A request's level is the least limit that would have let it in, given the requests that the log shows admitted
// before it. Under the limit that really held, the refused requests are those with the highest levels.

import { MINUTE_MS } from '../../../lib/limits/rate-window.ts';

/** The requests that met the limits, in order. */
export interface Admissions {
  timesMs: Float64Array;
  isRefused: Uint8Array;
}

export interface RateRule {
  window: 'bucket' | 'fixed' | 'sliding';
  perMs: number;
  /** When in the log a fixed window first refills. */
  offsetMs?: number;
  countRejected?: boolean;
  /** For a bucket that was all but empty when the log began: how many requests like the first it still had room for. */
  startsWith?: number;
}

/** In requests or tokens a minute, whatever the period. */
export function rateLevels(arrivals: Admissions, amounts: Float64Array, rule: RateRule): Float64Array {
  const levels = { bucket, fixed, sliding }[rule.window](arrivals, amounts, rule);
  const periods = MINUTE_MS / rule.perMs;
  for (let at = 0; at < levels.length; at++) levels[at] = (levels[at] as number) * periods;
  return levels;
}

function fixed({ timesMs, isRefused }: Admissions, amounts: Float64Array, rule: RateRule): Float64Array {
  const { perMs, offsetMs = 0, countRejected } = rule;
  const levels = new Float64Array(amounts.length);
  let [period, used] = [Number.NaN, 0];
  for (let at = 0; at < levels.length; at++) {
    const now = Math.floor(((timesMs[at] as number) - offsetMs) / perMs);
    if (now !== period) [period, used] = [now, 0];
    const level = used + (amounts[at] as number);
    if (countRejected || !isRefused[at]) used = level;
    levels[at] = level;
  }
  return levels;
}

function sliding({ timesMs, isRefused }: Admissions, amounts: Float64Array, rule: RateRule): Float64Array {
  const { perMs, countRejected } = rule;
  const levels = new Float64Array(amounts.length);
  let [oldest, used] = [0, 0];
  for (let at = 0; at < levels.length; at++) {
    for (; (timesMs[oldest] as number) + perMs <= (timesMs[at] as number); oldest++)
      if (countRejected || !isRefused[oldest]) used -= amounts[oldest] as number;
    const level = used + (amounts[at] as number);
    if (countRejected || !isRefused[at]) used = level;
    levels[at] = level;
  }
  return levels;
}

/**
 * A bucket of size L gives at most L × (1 + periods) in any stretch. So the level is the steepest line from an
 * earlier point of the running total to this request's, moved one period on. That line touches the total's lower
 * convex hull, which is searched by halving.
 */
function bucket(arrivals: Admissions, amounts: Float64Array, rule: RateRule): Float64Array {
  const { timesMs, isRefused } = arrivals;
  const [xs, ys] = [new Float64Array(amounts.length), new Float64Array(amounts.length)];
  const slope = (from: number, x: number, y: number): number =>
    (y - (ys[from] as number)) / (x - (xs[from] as number));
  const levels = new Float64Array(amounts.length);
  const { startsWith } = rule;
  let [size, total] = [0, 0];
  for (let at = 0; at < levels.length; at++) {
    const x = (timesMs[at] as number) / rule.perMs;
    if (size === 0 || x > (xs[size - 1] as number)) {
      while (size > 1 && slope(size - 2, x, total) >= slope(size - 1, x, total)) size--;
      xs[size] = x;
      ys[size++] = total;
    }
    const y = total + (amounts[at] as number);
    let low = 0;
    let high = size - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (slope(middle, x + 1, y) < slope(middle + 1, x + 1, y)) low = middle + 1;
      else high = middle;
    }
    if (!isRefused[at]) total = y;
    const elapsed = x - (timesMs[0] as number) / rule.perMs;
    const sinceStart =
      startsWith === undefined || elapsed < 1 ? 0 : (y - startsWith * (amounts[0] as number)) / elapsed;
    levels[at] = Math.max(slope(low, x + 1, y), sinceStart);
  }
  return rule.countRejected ? drainedByRefusals(arrivals, levels, rule.perMs) : levels;
}

/** Refusals keep such a bucket empty, so only the first one shows its size: the highest level that was admitted. */
function drainedByRefusals(
  { timesMs, isRefused }: Admissions,
  levels: Float64Array,
  perMs: number,
): Float64Array {
  const size = levels.reduce((most, level, at) => (isRefused[at] ? most : Math.max(most, level)), 0);
  let [spent, before] = [0, 0];
  return timesMs.map((now) => {
    const level = Math.max(0, spent - ((now - before) * size) / perMs) + 1;
    spent = Math.min(size, level);
    before = now;
    return level;
  });
}

/** How many requests are in flight, with this one. */
export function concurrencyLevels({ timesMs, isRefused }: Admissions, heldMs: Float64Array): Float64Array {
  const ends = timesMs
    .map((time, at) => time + (heldMs[at] as number))
    .filter((_, at) => !isRefused[at])
    .sort();
  let [started, ended] = [0, 0];
  return timesMs.map((now, at) => {
    while (ended < started && (ends[ended] as number) <= now) ended++;
    const level = started - ended + 1;
    if (!isRefused[at]) started++;
    return level;
  });
}

/**
 * The likeliest times at which a fixed window refills, the best first. Refusals grow commoner through a period and
 * stop at its end, so that is where their running excess over the average peaks.
 */
export function refillTimes({ timesMs, isRefused }: Admissions, perMs: number): number[] {
  const phases = (wanted: number): Float64Array =>
    timesMs
      .filter((_, at) => isRefused[at] === wanted)
      .map((time) => time % perMs)
      .sort();
  const [admitted, refused] = [phases(0), phases(1)];
  let [passed, peak, peakAt] = [0, Number.NEGATIVE_INFINITY, 0];
  refused.forEach((phase, rank) => {
    while ((admitted[passed] as number) <= phase) passed++;
    const excess = (rank + 1) / refused.length - passed / admitted.length;
    if (excess > peak) [peak, peakAt] = [excess, phase];
  });
  // A small request can still fit after the last refusal, so the refill may come a few arrivals later.
  const all = timesMs.map((time) => (time - peakAt + perMs) % perMs).sort();
  const around = (step: number): number => (all.at(step % all.length) as number) - (step < 0 ? perMs : 0);
  return [0, 1, 2, 3, 4, 5, 6, 8, 10, 14, 20, -1, -2, -3, -5, -8].map(
    (step) => (peakAt + (around(step) + around(step + 1)) / 2 + perMs) % perMs,
  );
}
