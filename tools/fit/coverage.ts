// The load and the sizes that a log covered. The scenario says so only when its workload goes well beyond them.

import { mean } from 'simple-statistics';
import { formatNumber } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import type { Extent } from '../../engine/scenario/stated-premise.ts';
import { MINUTE_MS } from '../../lib/limits/rate-window.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { levelsIn, visitsIn } from './load/users.ts';
import { ascending, countUpTo, quantile } from './quantiles.ts';
import { inputOf, outputOf } from './times.ts';

const rounded = (value: number): number => Number(value.toPrecision(3));
const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0);

export function listCoverage(logs: LoggedRequest[][]): { text: string; beyond: Extent }[] {
  const loads = logs.flatMap(loadsIn);
  const perSecond = rounded(largest(loads.map((load) => load.perSecond)));
  const atOnce = largest(loads.map((load) => load.atOnce));
  const [inputTokens, outputTokens] = [inputOf, outputOf].map((count) => {
    const counts = logs.flat().map(count);
    return rounded(Math.max(mean(counts), quantile(ascending(counts), 0.9)));
  }) as [number, number];
  const load = {
    text: `This load is well beyond the log's, which reached ${formatNumber(perSecond)} requests a second and ${counted(atOnce, 'request')} at once. The real provider may be slower here, or refuse.`,
    beyond: { perSecond, atOnce },
  };
  const tell = (kind: 'input' | 'output', count: number): string =>
    `${formatNumber(count)} ${kind} tokens${logs[0]?.[0]?.[`${kind}Tokens`] === undefined ? ' (assumed)' : ''}`;
  const sizes = {
    text: `These requests are much larger than the log's, of which 9 in 10 had up to ${tell('input', inputTokens)} and ${tell('output', outputTokens)}. Their times are extrapolated.`,
    beyond: { inputTokens, outputTokens },
  };
  return loads.length > 0 ? [load, sizes] : [sizes];
}

/** One for each level of a benchmark, or else one for the whole log if it has timestamps. */
function loadsIn(requests: LoggedRequest[]): { perSecond: number; atOnce: number }[] {
  const levels = levelsIn(requests);
  return (levels.length > 0 ? levels : [{ requests, users: undefined }]).flatMap(({ requests, users }) => {
    const visits = visitsIn(requests, () => true);
    if (visits.length === 0) return [];
    const arrivals = visits.map(({ arrival }) => arrival);
    const ends = ascending(visits.map(({ end }) => end));
    const lastMs = (users ? ends : arrivals).at(-1) as number;
    const spanMs = Math.max(1000, lastMs - (arrivals[0] as number));
    const inBusiestMinute = largest(
      arrivals.map((time, at) => at + 1 - countUpTo(arrivals, time - MINUTE_MS)),
    );
    return {
      perSecond: 1000 * Math.max(visits.length / spanMs, inBusiestMinute / MINUTE_MS),
      atOnce: users ?? largest(arrivals.map((time, at) => at + 1 - countUpTo(ends, time))),
    };
  });
}
