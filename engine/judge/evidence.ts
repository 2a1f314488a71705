// Whether one set of runs bears a claim out. `docs/claims.md` states the rule.

import type { Claim } from '../../lib/results/claim.ts';
import { METRICS, type Unit } from '../../lib/results/metrics.ts';
import type { ClockName } from '../../lib/results/tables.ts';
import { type Difference, differenceFromMoments, judgeFamily, MIN_RUNS } from '../../lib/stats/difference.ts';
import { summarize, usualRange } from '../../lib/stats/summary.ts';

/** What loopback and late timers add to a published time. */
const SLACK = { share: 0.1, ms: 5 };

export interface Evidence {
  holds: boolean;
  runs: number;
  /** The median, or the mean where the claim is one. Absent if no run has the figure. */
  measured?: number;
  low?: number;
  high?: number;
  /** Of single runs. */
  range?: [number, number];
}

export function unitOf({ metric, dividedBy }: Claim): Unit | 'ratio' {
  return dividedBy ? 'ratio' : METRICS[metric].unit;
}

/** For a claim about a single run, or about bounds. */
export function weigh(claim: Claim, values: number[], clock: ClockName): Evidence {
  if (values.length === 0) return { holds: false, runs: 0 };
  const { median, low, high } = summarize(values);
  const range = usualRange(values);
  const { published, min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = claim;
  const [least, most] = widened(range, claim, clock);
  // The interval of a few runs can reach far past all of them.
  const holds =
    published === undefined
      ? Math.max(low ?? median, range[0]) >= min && Math.min(high ?? median, range[1]) <= max
      : published >= least && published <= most;
  return { holds, runs: values.length, measured: median, low, high, range };
}

/** Sockets only ever add time, so a simulated time gets no slack downwards. Counts get none at all. */
function widened([least, most]: [number, number], claim: Claim, clock: ClockName): [number, number] {
  if (METRICS[claim.metric].unit !== 'ms') return [least, most];
  const ms = claim.dividedBy ? 0 : SLACK.ms;
  const isOneWay = clock === 'virtual' && !claim.dividedBy;
  return [isOneWay ? least : least * (1 - SLACK.share) - ms, most * (1 + SLACK.share) + ms];
}

/** For claims that are the means of a table, which are judged together, as one family of tests. */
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
    const holds = !judgement.detected && !isOffConstant(claim, values);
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
function isOffConstant(claim: Claim, values: number[]): boolean {
  const { difference, standardError } = differenceFrom(claim, values);
  return standardError === 0 && difference !== 0;
}
