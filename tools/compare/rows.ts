// Chooses which comparisons to show, and words them as a table for each arm, sweep point and class.

import { isWorthTelling } from '../../engine/judge/finding-differences.ts';
import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import { formatShare } from '../../engine/results/format.ts';
import { groupBy } from '../../engine/results/groups.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import { counted } from '../../engine/results/phrase.ts';
import { type Block, styled, type Text } from '../../report/answer/answer.ts';
import { IN_ENGLISH, metricHead, metricValue } from '../../report/wording/names.ts';
import { PlainVoice } from '../../report/wording/page-voice.ts';
import type { Comparison } from './judge.ts';
import { SIDES } from './lineup.ts';
import { subjectKey } from './matches.ts';
import { describeShares, type Name } from './phrases.ts';

export interface Showing {
  /** Adds the intervals and the small differences, and has room for more rows. */
  verbose?: boolean;
  /** Lists the comparisons in which no difference was detected, too. */
  showAll?: boolean;
}

/** One screen, or else as much as fits in a comment on a pull request. */
const BRIEF = { subjects: 3, rows: 9 };
const VERBOSE = { subjects: 40, rows: 200 };
const VOICE = new PlainVoice();

export function comparisonBlocks(all: Comparison[], name: Name, { verbose, showAll }: Showing): Block[] {
  const doesLess = findLessWork(all);
  const isShown = (each: Comparison): boolean => {
    if (showAll || each.regression) return true;
    if (each.verdict !== 'worse' && (each.verdict !== 'better' || doesLess(each))) return false;
    return verbose || isWorthTelling(each);
  };
  const shown = all.filter(isShown).sort(byWeight);
  const most = verbose || showAll ? VERBOSE : BRIEF;
  const subjects = groupBy(shown, name).slice(0, most.subjects);
  const tables = subjects.map((rows) => rows.slice(0, Math.floor(most.rows / subjects.length)));
  const more = shown.length - tables.flat().length;
  const head = ['metric', 'base', 'new', verbose ? 'change [95% interval]' : 'change', 'verdict'];
  const blocks = tables.map(
    (rows): Block => [
      titleFor(rows[0] as Comparison, name),
      { head, rows: rows.map((each) => rowFor(each, doesLess(each), verbose)) },
    ],
  );
  const rest = `${counted(more, 'more row')}: ${most === VERBOSE ? '--json has them all' : 'add --verbose'}.`;
  if (more > 0) blocks.at(-1)?.push({ note: rest });
  return blocks;
}

/** Giving up improves nearly every metric, so nothing is a gain where an arm, or its class, does less of the work. */
function findLessWork(all: Comparison[]): (each: Comparison) => boolean {
  const rose = ({ base, new: next }: Comparison['degraded']): boolean => next - base > ONE_PERCENT;
  const places = new Set(
    all
      .filter(
        (each) =>
          rose(each.not_completed) ||
          rose(each.degraded) ||
          (each.metric === 'error_rate' && each.regression),
      )
      .map(subjectKey),
  );
  return (each) => places.has(subjectKey(each)) || places.has(subjectKey({ ...each, class: undefined }));
}

/** Regressions first, and of those the rise in errors, and then the largest. */
function byWeight(one: Comparison, other: Comparison): number {
  const size = ({ ratio }: Comparison): number => Math.min(Math.abs(Math.log(ratio ?? 0)), Number.MAX_VALUE);
  return (
    Number(other.regression) - Number(one.regression) ||
    Number(other.metric === 'error_rate') - Number(one.metric === 'error_rate') ||
    size(other) - size(one)
  );
}

/** No time is shown without the work that it leaves out. */
function titleFor(comparison: Comparison, name: Name): Text {
  const { not_completed, degraded } = comparison;
  const shares = [
    not_completed.base + not_completed.new > 0 && `not completed ${describeShares(not_completed)}`,
    degraded.base + degraded.new > 0 && `degraded ${describeShares(degraded)}`,
  ].filter(Boolean);
  return [styled('strong', name(comparison)), shares.length > 0 && `: ${shares.join(', ')}`];
}

function rowFor(comparison: Comparison, doesLess: boolean, verbose = false): Text[] {
  const { metric } = comparison;
  const means = SIDES.map((side) => {
    const value = comparison[side];
    return value === undefined ? 'none' : metricValue(IN_ENGLISH, metric, value);
  });
  return [
    metricHead(IN_ENGLISH, metric),
    ...means,
    describeChange(comparison, verbose),
    verdictCell(comparison, doesLess),
  ];
}

function verdictCell({ verdict, regression }: Comparison, doesLess: boolean): Text {
  if (regression) return styled('failing', verdict === 'undecided' ? 'UNDECIDED' : 'REGRESSION');
  if (verdict === 'worse') return 'worse, within the threshold';
  return verdict === 'better' && doesLess ? 'no gain: less work is done' : verdict.replaceAll('-', ' ');
}

function describeChange(
  { metric, difference, ci_low, ci_high, ratio }: Comparison,
  verbose: boolean,
): string {
  if (difference === undefined) return 'no job got that far';
  const { unit } = METRICS[metric];
  const signed = (value: number): string => VOICE.difference(value, unit);
  const share =
    ratio !== undefined &&
    ratio !== 1 &&
    unit !== 'share' &&
    `${ratio > 1 ? '+' : '-'}${formatShare(Math.abs(ratio - 1))}`;
  if (!verbose) return share || signed(difference);
  const interval = ci_low !== undefined && ci_high !== undefined && `[${signed(ci_low)}, ${signed(ci_high)}]`;
  return [signed(difference), interval, share].filter(Boolean).join(' ');
}
