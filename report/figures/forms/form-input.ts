// What every form is given, and the sentences that they share.

import type { Figure } from '../../../engine/results/figure.ts';
import type { Warning } from '../../../engine/results/manifest-warnings.ts';
import { isAt, type Point, tableValue } from '../../../engine/results/point.ts';
import type { ClockName } from '../../../engine/results/tables.ts';
import { nameFitted, nameSweepPoint } from '../../wording/settings.ts';
import type { Wording } from '../../wording/wording.ts';
import type { StyledArm } from '../data/arms.ts';
import type { DrawnRun } from '../data/drawn-run.ts';
import { CLOCKS, type Experiment } from '../data/experiment.ts';

export interface FormInput {
  experiment: Experiment;
  figure: Figure;
  /** Those to draw. */
  arms: StyledArm[];
  words: Wording;
  drawnAt(point: Point): Promise<DrawnRun[]>;
}

/** `20 clients, 60 ms a token`. A path that the catalogue lacks is spelled as in the scenario. */
export function namePoint(
  { experiment, words }: Pick<FormInput, 'experiment' | 'words'>,
  point: Point,
): string {
  return nameSweepPoint(words, point, experiment.record.scenario.sweep);
}

export function nameClass({ experiment, words }: FormInput, name: string): string {
  const { label } = experiment.classNamed(name);
  return label ? words.local(label) : words.say('in-class', { name: words.quoted(name) });
}

/** For the forms that can show a whole sweep. `at` may hold only some of its paths still. */
export function pointsToDraw({ experiment, figure }: FormInput): Point[] {
  const points = experiment.points.filter((point) => isAt(point, figure.at ?? {}));
  return points.length > 0 ? points : [experiment.pointAt()];
}

export function isDuration({ record }: Experiment, path: string): boolean {
  return record.scenario.sweep[path]?.some((value) => tableValue(value) !== value) ?? false;
}

/** Says whose the published figures are. */
export function namePublisher({ experiment, words }: FormInput): string {
  const published = experiment.record.scenario.claims.filter((claim) => claim.published !== undefined);
  const [source, other] = new Set(published.map((claim) => claim.source));
  return words.say(
    !other && (source === 'chapter' || source === 'simulator') ? `key.published-${source}` : 'key.published',
  );
}

/** Says where a finding holds, if the experiment has more than that point. */
export function atPoint(input: FormInput, point: Point, finding: string): string {
  if (input.experiment.points.length === 1) return finding;
  return input.words.say('finding.at', { finding, point: namePoint(input, point) });
}

/** The items with the least and the most of something: one item if there is only one. */
export function extremes<T>(items: T[], measure: (item: T) => number): T[] {
  const sorted = items.toSorted((a, b) => measure(a) - measure(b));
  return sorted.filter((_, index) => index === 0 || index === sorted.length - 1);
}

/** How many runs there were on each clock, and their seed. */
export function provenance(
  { experiment, words }: FormInput,
  drawn: { clock: ClockName; n: number }[],
): string[] {
  const clocks = CLOCKS.flatMap((clock) => {
    const counts = new Set(drawn.filter((each) => each.clock === clock).map(({ n }) => n));
    if (counts.size === 0) return [];
    return words.say(`caption.${clock}`, { n: words.range(Math.min(...counts), Math.max(...counts)) });
  });
  const warns = (kind: Warning['kind']): boolean =>
    experiment.record.warnings.some((warning) => warning.kind === kind);
  return [
    ...clocks,
    ...origins({ experiment, words }),
    ...(warns('lag') && drawn.some(({ clock }) => clock === 'real') ? [words.say('caption.lag')] : []),
    ...(warns('two-groups') ? [words.say('caption.two-groups')] : []),
  ];
}

/** The seed, and the parameters that were chosen to fit. */
export function origins({ experiment, words }: Pick<FormInput, 'experiment' | 'words'>): string[] {
  const { seed, fitted, claims } = experiment.record.scenario;
  const paths = Array.isArray(fitted) ? fitted.map(String) : [];
  return [
    words.say('caption.seed', { seed: words.verbatim(String(seed)) }),
    ...(paths.length > 0 ? [nameFitted(words, paths, claims.length > 0)] : []),
  ];
}
