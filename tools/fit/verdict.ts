// How the checks went, in a sentence, and each miss with what it misleads about.

import { counted } from '../../engine/results/phrase.ts';
import type { FitVerdict } from './check.ts';
import { type CheckedFigure, nameFigure, spellFigure } from './figures.ts';
import { isRefusal } from './limits/kinds.ts';
import { about, type LogPart } from './parts.ts';

const isMiss = ({ verdict }: CheckedFigure): boolean => verdict === 'miss';

export function judge(parts: LogPart[]): { metTarget: boolean; verdict: string; misses: string[] } {
  const all = parts.flatMap(figuresOf);
  const misses = parts.flatMap(describeMisses);
  const times = all.filter(({ metric }) => /_p(50|95)_/.test(metric));
  if (times.length === 0) return { metTarget: false, verdict: 'The log is too short to check', misses };
  const count = (wanted: FitVerdict, among = all): number =>
    among.filter(({ verdict }) => verdict === wanted).length;
  const [chance, untold, missed] = [count('within sampling error'), count('too few to tell'), count('miss')];
  const unchecked = parts.filter(({ check }) => !check?.samples.length).length;
  const untimed = parts.flatMap(({ requests }) => (requests[0]?.timeMs === undefined ? requests : []));
  const leftOut = untimed.filter(isRefusal).length;
  const close = all.length - chance - untold - missed;
  const verdict = [
    missed > 0
      ? `The check missed ${missed} of ${counted(all.length, 'figure')}: ${close} on target`
      : `${close} of ${all.length} checked figures are on target`,
    chance && `${chance} within sampling error`,
    untold && `${untold} with too few requests to tell`,
    unchecked && `and ${counted(unchecked, 'provider')} could not be checked`,
    leftOut && `but the 429s (${leftOut} of ${counted(untimed.length, 'request')}) are not simulated`,
  ]
    .filter(Boolean)
    .join(', ');
  return { metTarget: missed + unchecked + leftOut + count('too few to tell', times) === 0, verdict, misses };
}

function figuresOf({ check, replay }: LogPart): CheckedFigure[] {
  return [...(replay?.comparisons ?? []), ...(check?.comparisons ?? [])];
}

function describeMisses(part: LogPart): string[] {
  const missed = figuresOf(part).filter(isMiss);
  const isTime = ({ metric }: CheckedFigure): boolean => metric.endsWith('_ms');
  const isSlowness = ({ metric }: CheckedFigure): boolean => metric.startsWith('slow_');
  const kinds: [string, CheckedFigure[]][] = [
    [
      'Failures differ, so it may mislead about retries',
      missed.filter((each) => !isTime(each) && !isSlowness(each)),
    ],
    [
      'Slowness clusters differently, so it may mislead about retrying after a timeout',
      missed.filter(isSlowness),
    ],
    ['Times differ, so it may mislead about timeouts', missed.filter(isTime)],
  ];
  const tell = (each: CheckedFigure): string =>
    `${nameFigure(each)} is ${spellFigure(each, each.simulated)} in the mock and ${spellFigure(each, each.observed)} in the log`;
  return kinds
    .filter(([, figures]) => figures.length > 0)
    .map(([risk, figures]) => about(part.name, `${risk}: ${figures.map(tell).join('; ')}.`));
}
