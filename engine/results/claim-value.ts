// What kind of figure a claim is about, and how it reads.

import type { Claim } from './claim.ts';
import { formatValue } from './format.ts';
import { METRICS, type Unit } from './metrics.ts';

export function unitOf({ arm, metric, dividedBy, spread }: Claim): Unit | 'ratio' {
  if (!dividedBy) return METRICS[metric].unit;
  const isOfWhole = dividedBy.metric === 'jobs' || dividedBy.metric === 'requests';
  return isOfWhole && (dividedBy.arm ?? arm) === arm && !spread ? 'share' : 'ratio';
}

/** It says only that something happens, or that it never does. */
export function isYesOrNo(claim: Claim): boolean {
  const { min, max } = claim;
  return unitOf(claim) === 'count' && !claim.spread && (max === 0 || (min === 1 && max === undefined));
}

/** A published ratio of two arms' times, the slower over the quicker. */
export function isSpeedUp({ metric, dividedBy, published = 0, spread }: Claim): boolean {
  return METRICS[metric].unit === 'ms' && !spread && dividedBy?.arm !== undefined && published > 1;
}

/** `780 ms`, `60%`, `13× sooner`. */
export function formatClaimed(claim: Claim, value: number): string {
  return formatValue(value, unitOf(claim)) + (isSpeedUp(claim) && value > 1 ? ' sooner' : '');
}
