import { formatShare } from '../../engine/results/format.ts';
import { describePoint } from '../../engine/results/point.ts';
import type { Sides, Subject } from './judge.ts';

/** Marks a piece of the user's own text, such as a name. */
export type Quote = (text: string) => string;

export function nameSubject({ arm, point, clock, class: name }: Subject): string {
  return [arm, describePoint(point, {}), name, clock === 'real' && 'real clock'].filter(Boolean).join(', ');
}

export function describeShares(shares: Sides<number>): string {
  return `${formatShare(shares.base)} → ${formatShare(shares.new)}`;
}
