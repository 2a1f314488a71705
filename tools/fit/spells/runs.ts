// Finds the stretches of a sequence in which hits are so dense that chance does not explain them.

import { surprise } from '../likelihood.ts';

/** From `start` up to, but not including, `end`. */
export interface Run {
  start: number;
  end: number;
}

export interface Segmentation {
  runs: Run[];
  /** The surprise that is left, plus the price of the runs. */
  cost: number;
  /** How much less that is than with one steady rate. */
  gain: number;
}

/** The rates that a run is tried at. */
const RATES = [0.999, 0.9, 0.65, 0.4, 0.2, 0.08, 0.03];
/** What having any run at all costs. It keeps runs out of steady noise. */
const DOUBT = 3;
const MAX_ROUNDS = 5;

/**
 * The best runs depend on the calm rate and on how common runs are, and those depend on the runs, so the two are
 * refined in turn. One start suits a few runs. The other suits many short ones, or one that fills most of the log.
 */
export function findRuns(hits: Uint8Array): Segmentation {
  const n = hits.length;
  const before = new Uint32Array(n + 1);
  for (let at = 0; at < n; at++) before[at + 1] = (before[at] as number) + (hits[at] as number);
  const total = before[n] as number;
  const steady = surprise(total, n);
  let best: Segmentation = { runs: [], cost: steady, gain: 0 };
  if (total < 3) return best;

  for (let [calmRate, entry] of [
    [total / n, Math.log(n) + 3],
    [total / n / 3, 6],
  ] as [number, number][]) {
    for (let round = 0, last = 0; round < MAX_ROUNDS; round++) {
      const runs = joined(bestRuns(hits, calmRate, entry), before, entry);
      let [calmHits, calm, cost] = [total, n, DOUBT];
      for (const { start, end } of runs) {
        const inside = (before[end] as number) - (before[start] as number);
        // A run pays for saying where it starts, how long it is and what its rate is.
        cost += surprise(inside, end - start) + Math.log(n / runs.length) + Math.log(end - start) + 2;
        calmHits -= inside;
        calm -= end - start;
      }
      cost += surprise(calmHits, calm);
      if (runs.length === 0 || calm === 0 || cost === last) break;
      if (cost < best.cost) best = { runs, cost, gain: steady - cost };
      [calmRate, entry, last] = [(calmHits + 0.5) / (calm + 1), Math.log(n / runs.length) + 4, cost];
    }
  }
  return best;
}

/** A rate that lies between two of `RATES` breaks one run into several, which are put together again. */
function joined(runs: Run[], before: Uint32Array, entry: number): Run[] {
  const cost = (start: number, end: number): number =>
    surprise((before[end] as number) - (before[start] as number), end - start);
  const whole: Run[] = [];
  for (const { start, end } of runs) {
    const last = whole.at(-1);
    const apart = last ? cost(last.start, last.end) + cost(last.end, start) + cost(start, end) + entry : 0;
    if (last && cost(last.start, end) < apart) last.end = end;
    else whole.push({ start, end });
  }
  return whole;
}

interface Chain extends Run {
  earlier?: Chain;
}

/** Viterbi's method, with a state for each rate. Scores are log-likelihood ratios against calm throughout. */
function bestRuns(hits: Uint8Array, calmRate: number, entry: number): Run[] {
  const states = RATES.filter((rate) => rate >= 2 * calmRate || 1 - rate <= (1 - calmRate) / 2).map(
    (rate) => ({
      onHit: Math.log(rate / calmRate),
      onMiss: Math.log((1 - rate) / (1 - calmRate)),
      score: Number.NEGATIVE_INFINITY,
      start: 0,
      earlier: undefined as Chain | undefined,
    }),
  );
  let calm = 0;
  let chain: Chain | undefined;
  for (let at = 0; at < hits.length; at++) {
    const [entered, earlier] = [calm - entry, chain];
    for (const state of states) {
      if (entered > state.score) {
        state.score = entered;
        state.start = at;
        state.earlier = earlier;
      }
      state.score += hits[at] ? state.onHit : state.onMiss;
      if (state.score > calm) {
        calm = state.score;
        chain = { start: state.start, end: at + 1, earlier: state.earlier };
      }
    }
  }
  const runs: Run[] = [];
  for (; chain; chain = chain.earlier) runs.push({ start: chain.start, end: chain.end });
  return runs.reverse();
}
