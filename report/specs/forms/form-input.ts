// What every form is given, and the sentences that they share.

import type { Figure } from '../../../lib/results/figure.ts';
import type { Warning } from '../../../lib/results/manifest.ts';
import { describePoint, type Point, tableValue } from '../../../lib/results/point.ts';
import type { ClockName } from '../../../lib/results/tables.ts';
import type { StyledArm } from '../data/arms.ts';
import type { DrawnRun } from '../data/drawn-run.ts';
import { CLOCKS, type Experiment } from '../data/experiment.ts';
import { isPhrase, type Wording } from '../wording/wording.ts';

export interface FormInput {
  experiment: Experiment;
  figure: Figure;
  /** Those to draw. */
  arms: StyledArm[];
  words: Wording;
  drawnAt(point: Point): Promise<DrawnRun[]>;
}

/** `60 ms a token`, for a single path that the catalogue knows. Any other point is spelled as in the scenario. */
export function namePoint({ experiment, words }: FormInput, point: Point): string {
  const [[path, value] = ['', ''], ...others] = Object.entries(point);
  const phrase = `setting.${path}`;
  if (others.length > 0 || !isPhrase(phrase))
    return words.verbatim(describePoint(point, experiment.record.scenario.sweep));
  // Every digit is kept, since two points may differ in the last one.
  const text =
    value.toLocaleString('en', { maximumFractionDigits: 20 }) + (isDuration(experiment, path) ? ' ms' : '');
  return words.say(phrase, { value: text === '1' ? 1 : words.verbatim(text) });
}

export function isDuration({ record }: Experiment, path: string): boolean {
  return record.scenario.sweep[path]?.some((value) => tableValue(value) !== value) ?? false;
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
  const { seed, fitted } = experiment.record.scenario;
  const paths = Array.isArray(fitted) ? fitted.map((path) => words.verbatim(String(path))) : [];
  return [
    words.say('caption.seed', { seed: words.verbatim(String(seed)) }),
    ...(paths.length > 0 ? [words.say('caption.fitted', { paths: words.list(paths) })] : []),
  ];
}
