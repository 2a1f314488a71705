// What else the server was doing between two times.

import { ascending, countUpTo } from '../quantiles.ts';

export interface TimeRange {
  from: number;
  until: number;
}

/**
 * Gives the mean number of other generations that were in flight during a period of one of them.
 * The mean is over its steps, and fewer of those fit into a busy moment.
 */
export function othersMeter(
  flights: TimeRange[],
  stepMs: (others: number) => number = () => 1,
): (period: TimeRange) => number {
  const starts = ascending(flights.map(({ from }) => from));
  const ends = ascending(flights.map(({ until }) => until));
  const times = ascending([...starts, ...ends]);
  const others = times.map((time) => Math.max(0, countUpTo(starts, time) - countUpTo(ends, time) - 1));
  const integral = (rate: (others: number) => number): ((period: TimeRange) => number) => {
    const totals = new Float64Array(times.length);
    const carry = (at: number, time: number): number =>
      at < 0 ? 0 : (totals[at] as number) + (time - (times[at] as number)) * rate(others[at] as number);
    for (const [at, time] of times.entries()) totals[at] = carry(at - 1, time);
    const upTo = (time: number): number => carry(countUpTo(times, time) - 1, time);
    return ({ from, until }) => upTo(until) - upTo(from);
  };
  const steps = integral((count) => 1 / stepMs(count));
  const shared = integral((count) => count / stepMs(count));
  return (period) => (period.until > period.from ? shared(period) / steps(period) || 0 : 0);
}

/** Gives the prompt tokens that were read in a period, which includes its end and not its start. */
export function promptMeter(prompts: { at: number; tokens: number }[]): (period: TimeRange) => number {
  const inOrder = prompts.toSorted((a, b) => a.at - b.at);
  const times = inOrder.map(({ at }) => at);
  const totals = [0];
  for (const { tokens } of inOrder) totals.push((totals.at(-1) as number) + tokens);
  return ({ from, until }) =>
    Math.max(0, (totals[countUpTo(times, until)] as number) - (totals[countUpTo(times, from)] as number));
}
