// Decides whether one set of runs bears a claim out. `docs/chapter.md` states the rule.

import { type Difference, differenceFromMoments, judgeFamily, MIN_RUNS } from '../../lib/stats/difference.ts';
import { summarize, usualRange } from '../../lib/stats/summary.ts';
import type { Claim } from '../results/claim.ts';
import { METRICS } from '../results/metrics.ts';
import type { ClockName } from '../results/tables.ts';

/** A published time may exceed ours by this much, since real sockets and late timers add to it. */
const SLACK = { share: 0.1, ms: 5 };

export interface Evidence {
  holds: boolean;
  runs: number;
  /** For a claim of bounds, this counts the single runs that keep them. */
  held?: number;
  /** This is the median, or the mean for a claim about a mean. It is absent if no run has the figure. */
  measured?: number;
  low?: number;
  high?: number;
  /** The central 95% of single runs lie in this range. */
  range?: [number, number];
}

/** Weighs a claim about a single run, or about bounds. */
export function weigh(claim: Claim, values: number[], clock: ClockName): Evidence {
  if (values.length === 0) return { holds: false, runs: 0 };
  const { median, low, high } = summarize(values);
  const range = usualRange(values);
  const found = { runs: values.length, measured: median, low, high, range };
  const { published } = claim;
  if (published !== undefined) {
    const [least, most] = widened(range, claim, clock);
    // Whether a count is 0 or not must agree with the median, since one rare run does not speak for the rest.
    const isLuck = METRICS[claim.metric].unit !== 'ms' && (published === 0) !== (median === 0);
    return { ...found, holds: published >= least && published <= most && !isLuck };
  }
  const held = values.filter((value) => isWithin(claim, value)).length;
  // The interval of a few runs can reach far past all of them, so it is cut to their range.
  const ends = [Math.max(low ?? median, range[0]), Math.min(high ?? median, range[1])];
  // One run is enough to refute "never".
  const holds = claim.max === 0 ? held === values.length : ends.every((end) => isWithin(claim, end));
  return { ...found, held, holds };
}

/** Weighs a claim about how much the runs vary. For a ratio of spreads, `divisors` are the other arm's runs. */
export function weighSpread(claim: Claim, values: number[], divisors?: number[]): Evidence {
  const spread = (of: number[]): number => (of.length < MIN_RUNS ? Number.NaN : (summarize(of).sd as number));
  const measured = spread(values) / (divisors ? spread(divisors) : 1);
  if (!Number.isFinite(measured)) return { holds: false, runs: values.length };
  return { holds: isWithin(claim, measured), runs: values.length, measured };
}

function isWithin({ min = -Infinity, max = Infinity }: Claim, value: number): boolean {
  return value >= min && value <= max;
}

/** Sockets only ever add time, so a simulated time gets no slack downwards. Counts get none at all. */
function widened([least, most]: [number, number], claim: Claim, clock: ClockName): [number, number] {
  if (METRICS[claim.metric].unit !== 'ms') return [least, most];
  const ms = claim.dividedBy ? 0 : SLACK.ms;
  const isOneWay = clock === 'virtual' && !claim.dividedBy;
  return [isOneWay ? least : least * (1 - SLACK.share) - ms, most * (1 + SLACK.share) + ms];
}

/** Weighs claims that are the means of a published table. They are corrected together, as one family of tests. */
export function weighTable(entries: { claim: Claim; values: number[] }[]): Evidence[] {
  const testable = entries.filter(({ values }) => values.length >= MIN_RUNS);
  const judgements = judgeFamily(testable.map(({ claim, values }) => differenceFrom(claim, values)));
  return entries.map((entry) => {
    const { claim, values } = entry;
    if (values.length === 0) return { holds: false, runs: 0 };
    const { mean, n } = summarize(values);
    const judgement = judgements[testable.indexOf(entry)];
    if (!judgement) return { holds: false, runs: n, measured: mean };
    const margin = ((judgement.high as number) - (judgement.low as number)) / 2;
    const holds = !judgement.detected && !differsWithoutNoise(claim, values);
    return { holds, runs: n, measured: mean, low: mean - margin, high: mean + margin };
  });
}

/** The printed mean stands for any value that rounds to it, so the nearest of those is tested. */
function differenceFrom({ published = 0, table }: Claim, values: number[]): Difference {
  const { sd, n, rounding } = table as NonNullable<Claim['table']>;
  const ours = summarize(values);
  const nearest = Math.min(published + rounding, Math.max(published - rounding, ours.mean));
  return differenceFromMoments({ mean: nearest, sd, n }, ours);
}

/** Where neither side varies, there is no sampling error to excuse a difference. */
function differsWithoutNoise(claim: Claim, values: number[]): boolean {
  const { difference, standardError } = differenceFrom(claim, values);
  return standardError === 0 && difference !== 0;
}
