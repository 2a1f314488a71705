// What every form is given, and the sentences that they share.

import type { Figure } from '../../lib/results/figure.ts';
import { describePoint, type Point } from '../../lib/results/point.ts';
import type { ClockName } from '../../lib/results/tables.ts';
import type { Arm } from '../folder/arms.ts';
import type { Experiment } from '../folder/experiment.ts';
import type { Wording } from '../wording/wording.ts';

export interface Subject {
  experiment: Experiment;
  figure: Figure;
  /** Those to draw. */
  arms: Arm[];
  words: Wording;
}

export function namePoint(
  { experiment, words }: Pick<Subject, 'experiment' | 'words'>,
  point: Point,
): string {
  return words.verbatim(describePoint(point, experiment.record.scenario.sweep));
}

/** Says where a finding holds, if the experiment has more than that point. */
export function atPoint(subject: Subject, point: Point, finding: string): string {
  if (subject.experiment.points.length === 1 || Object.keys(point).length === 0) return finding;
  return subject.words.say('finding.at', { finding, point: namePoint(subject, point) });
}

/** The items with the least and the most of something: one item if there is only one. */
export function extremes<T>(items: T[], measure: (item: T) => number): T[] {
  const sorted = items.toSorted((a, b) => measure(a) - measure(b));
  return sorted.filter((_, index) => index === 0 || index === sorted.length - 1);
}

/** How many runs there were on each clock, and their seed. */
export function provenance(
  { experiment, words }: Subject,
  drawn: { clock: ClockName; n: number }[],
): string[] {
  const clocks = (['virtual', 'real'] as const).flatMap((clock) => {
    const counts = drawn.filter((each) => each.clock === clock).map(({ n }) => n);
    if (counts.length === 0) return [];
    return words.say(`caption.${clock}`, { n: words.range(Math.min(...counts), Math.max(...counts)) });
  });
  return [...clocks, seedOf({ experiment, words })];
}

export function seedOf({ experiment, words }: Pick<Subject, 'experiment' | 'words'>): string {
  return words.say('caption.seed', { seed: words.verbatim(String(experiment.record.scenario.seed)) });
}
