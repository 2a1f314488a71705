// The work that an arm did not finish in full. No computed title may leave it out.

import { degradedShare, incompleteShare } from '../../../engine/results/groups.ts';
import type { Metrics } from '../../../engine/results/metrics.ts';
import type { Point } from '../../../engine/results/point.ts';
import type { Wording } from '../../wording/wording.ts';
import { type FormInput, namePoint } from './form-input.ts';

/** Each is a share of the jobs of all runs together, since a median hides the runs that collapse. */
export const SHORTFALLS = { incomplete: incompleteShare, degraded: degradedShare };
export type ShortfallName = keyof typeof SHORTFALLS;
export const SHORTFALL_NAMES = Object.keys(SHORTFALLS) as ShortfallName[];

const MOST_NAMED = 2;

/** The share of jobs completed in full. */
export function wholeShare(rows: readonly Metrics[]): number {
  return 1 - incompleteShare(rows) - degradedShare(rows);
}

function tell(words: Wording, kind: ShortfallName, share: number): string {
  return words.say(`shortfall.${kind}`, { share: words.share(share) });
}

/** `12% not completed, 5% degraded`. Where there is neither, `0% not completed`. */
export function tellShortfall(words: Wording, rows: readonly Metrics[]): string {
  const kinds = SHORTFALL_NAMES.filter((kind) => SHORTFALLS[kind](rows) > 0);
  const told: ShortfallName[] = kinds.length > 0 ? kinds : ['incomplete'];
  return words.list(told.map((kind) => tell(words, kind, SHORTFALLS[kind](rows))));
}

/** A clause for the worst shortfalls at these points that `title` does not already state. */
export function untoldShortfalls(input: FormInput, points: Point[], title: string): string[] {
  const { experiment, arms, words } = input;
  const untold = SHORTFALL_NAMES.flatMap((kind) =>
    arms
      .map((arm) => {
        const shares = points.map((point) => ({
          point,
          share: SHORTFALLS[kind](experiment.runsOf(point, arm)),
        }));
        return { arm, ...shares.reduce((worst, each) => (each.share > worst.share ? each : worst)) };
      })
      .filter(({ share }) => share > 0 && !title.includes(tell(words, kind, share)))
      .sort((a, b) => b.share - a.share)
      .map(({ arm, point, share }) => {
        const text = words.say('finding.with', {
          value: tell(words, kind, share),
          arm: words.quotedArm(arm),
        });
        return points.length > 1 ? `${text} ${words.say('at', { point: namePoint(input, point) })}` : text;
      }),
  );
  if (untold.length === 0) return [];
  const more =
    untold.length > MOST_NAMED ? [words.say('shortfall.more', { n: untold.length - MOST_NAMED })] : [];
  return [words.say('shortfall.overall', { shares: words.list([...untold.slice(0, MOST_NAMED), ...more]) })];
}
