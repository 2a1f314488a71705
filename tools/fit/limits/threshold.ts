// The size of limit that best tells refused requests from admitted ones by their levels.

import { surprise } from '../likelihood.ts';
import { countUpTo, quantile } from '../quantiles.ts';

/**
 * A log's times and token counts are not quite those that the provider saw, and a refused request's size is often
 * a guess. So a request whose level is within this share of the limit may go either way.
 */
export const NEAR = 0.05;

/** In nats, for each request that was admitted well above the limit. Nothing but a wrong kind explains those. */
const BREACH = 5;

interface Zone {
  refused: number;
  admitted: number;
}

export interface Threshold {
  /** Every size from `least` up to, but not including, `most` refuses the same requests. */
  least: number;
  most: number;
  /** The median level of the refusals above it. */
  usual: number;
  below: Zone;
  near: Zone;
  above: Zone;
  /** The surprise that is left. */
  cost: number;
}

const zoneCost = ({ refused, admitted }: Zone): number => surprise(refused, refused + admitted);
export const refusedShare = ({ refused, admitted }: Zone): number =>
  refused / Math.max(1, refused + admitted);

/** Of each kind of request it looks at `sample` at most, evenly spread. Gives nothing if no size does any good. */
export function findThreshold(
  levels: Float64Array,
  places: Record<keyof Zone, Uint32Array>,
  sample: number,
): Threshold | undefined {
  const [refused, admitted] = [places.refused, places.admitted].map((all) => {
    const sorted = new Float64Array(Math.min(sample, all.length));
    const weight = all.length / sorted.length;
    for (let at = 0; at < sorted.length; at++)
      sorted[at] = levels[all[Math.floor(at * weight)] as number] as number;
    return { sorted: sorted.sort(), weight };
  }) as [Sample, Sample];

  let best: { least: number; most: number; net: number } | undefined;
  let under = 0;
  admitted.sorted.forEach((least, rank) => {
    const nextAdmitted = admitted.sorted[rank + 1] ?? Number.POSITIVE_INFINITY;
    if (nextAdmitted === least) return;
    while ((refused.sorted[under] as number) <= least) under++;
    const net =
      (refused.sorted.length - under) * refused.weight -
      (admitted.sorted.length - rank - 1) * admitted.weight;
    if (net > 0 && net >= (best?.net ?? 0))
      best = { least, most: Math.min(nextAdmitted, refused.sorted[under] as number), net };
  });
  if (!best) return undefined;

  const { least, most } = best;
  const zone = (low: number, high: number): Zone => {
    const count = ({ sorted, weight }: Sample): number =>
      weight * (countUpTo(sorted, high) - countUpTo(sorted, low));
    return { refused: count(refused), admitted: count(admitted) };
  };
  const edge = least * (1 - NEAR);
  const [below, near, above] = [zone(-1, edge), zone(edge, least), zone(least, Number.POSITIVE_INFINITY)];
  const breaches = zone(Math.max(least * (1 + NEAR), least + 2), Number.POSITIVE_INFINITY).admitted;
  const cost = zoneCost(below) + zoneCost(near) + zoneCost(above) + BREACH * breaches;
  const usual = quantile(
    refused.sorted.filter((level) => level > least),
    0.5,
  );
  return { least, most, usual, below, near, above, cost };
}

interface Sample {
  sorted: Float64Array;
  /** How many requests each value stands for. */
  weight: number;
}
