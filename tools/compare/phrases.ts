import { formatShare } from '../../engine/results/format.ts';
import type { Sweep } from '../../engine/results/point.ts';
import { IN_ENGLISH } from '../../report/wording/names.ts';
import { nameSweepPoint } from '../../report/wording/settings.ts';
import type { Sides, Subject } from './judge.ts';

export type Name = (subject: Subject) => string;

export function subjectNamer(sweeps: Record<string, Sweep>): Name {
  return (subject) => nameSubject(subject, sweeps[subject.experiment] ?? {});
}

function nameSubject(subject: Subject, sweep: Sweep): string {
  const { clock, replaces, with_warmup } = subject;
  const parts = namingParts(subject, sweep);
  const earlier = replaces && [
    ...namingParts(replaces, sweep).filter((part) => !parts.includes(part)),
    ...(replaces.experiment === subject.experiment ? [] : [`in ${replaces.experiment}`]),
  ];
  const name = [...parts, clock === 'real' && 'real clock', with_warmup && 'warm-up included'];
  return name.filter(Boolean).join(', ') + (earlier?.length ? ` (was ${earlier.join(', ')})` : '');
}

function namingParts(
  { arm, point, class: name }: Pick<Subject, 'arm' | 'point' | 'class'>,
  sweep: Sweep,
): string[] {
  return [arm, nameSweepPoint(IN_ENGLISH, point, sweep), name ? `class ${name}` : ''].filter(Boolean);
}

export function describeShares(shares: Sides<number>): string {
  return `${formatShare(shares.base)} → ${formatShare(shares.new)}`;
}
