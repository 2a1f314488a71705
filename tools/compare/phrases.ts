import { formatShare } from '../../engine/results/format.ts';
import { describePoint } from '../../engine/results/point.ts';
import type { Sides, Subject } from './judge.ts';

/** Marks a piece of the user's own text, such as a name. */
export type Quote = (text: string) => string;

export function nameSubject(subject: Subject): string {
  const { clock, replaces, with_warmup } = subject;
  const parts = namingParts(subject);
  const earlier = replaces && [
    ...namingParts(replaces).filter((part) => !parts.includes(part)),
    ...(replaces.experiment === subject.experiment ? [] : [`in ${replaces.experiment}`]),
  ];
  const name = [...parts, clock === 'real' && 'real clock', with_warmup && 'warm-up included'];
  return name.filter(Boolean).join(', ') + (earlier?.length ? ` (was ${earlier.join(', ')})` : '');
}

function namingParts({ arm, point, class: name }: Pick<Subject, 'arm' | 'point' | 'class'>): string[] {
  return [arm, describePoint(point, {}), name ?? ''].filter(Boolean);
}

export function describeShares(shares: Sides<number>): string {
  return `${formatShare(shares.base)} → ${formatShare(shares.new)}`;
}
