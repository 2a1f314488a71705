// The sentences that lead the answer. The worst news comes first.

import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import type { Finding } from '../../engine/results/finding.ts';
import { formatValue } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import { describeBound, nameConstraint, showAgainst, showLevel } from '../search/names.ts';
import { calmLevel } from '../search/troubles.ts';
import { describeLevels, listWords, shareOfBadDay } from './names.ts';
import type { Breakage, Margin, Recovery, StressedArm, StressResult } from './result.ts';

const MOST_SHORTFALLS = 3;

export function stressLead(result: StressResult): { sentences: string[]; tone: Finding['tone'] } {
  const { margins, arms, passed, restsOn } = result;
  const isGuarded = ({ arm }: { arm: string }): boolean =>
    arms.some((each) => each.arm === arm && each.guarded);
  const down = margins.filter(({ recovers }) => recovers === false);
  const weakest = findWeakestPoint(margins.filter(isGuarded)) ?? findWeakestPoint(margins);
  const sentences = [
    ...describeUntroubled(arms.filter(isGuarded)),
    ...describeShortfalls(margins),
    describeStayingDown(down.filter(isGuarded)),
    weakest && weakest.met !== false && describeWeakest(weakest),
    !weakest && margins.length > 0 && 'No single trouble that was tried breaks an expectation.',
    describeStayingDown(down.filter((each) => !isGuarded(each))),
    describePairs(arms.toSorted((a, b) => Number(b.guarded) - Number(a.guarded))),
    ...describeUntroubled(arms.filter((each) => !isGuarded(each))),
    passed && describeMet(result),
  ].filter((sentence) => typeof sentence === 'string');
  const isFrail =
    down.length > 0 ||
    arms.some(({ failsUntroubled, pairs }) => failsUntroubled ?? pairs.length > 0) ||
    margins.some(isWorrying) ||
    restsOn.some(({ miss }) => miss);
  return {
    sentences: sentences.length > 0 ? sentences : ['None of these troubles applies to the scenario.'],
    tone: !passed ? 'failing' : isFrail || margins.length === 0 ? 'caution' : 'fine',
  };
}

/** Gives the share of the jobs that end in error or are degraded at the margin, whichever is larger. */
export function undoneShare({ errorRate = 0, degraded = 0 }: Margin): number {
  return Math.max(errorRate, degraded);
}

/** A margin is good news only if it is sure, lasts, outlasts a bad day and hides no undone work. */
function isWorrying(margin: Margin): boolean {
  const { trouble, breaks, confirmed, sustains } = margin;
  const isThin = [breaks, sustains].some((level) => level !== undefined && shareOfBadDay(trouble, level) < 1);
  return !confirmed || isThin || undoneShare(margin) > ONE_PERCENT;
}

/** `its error rate (mean) is 2%, and must be at most 1%`. */
export function describeBreakage({ expectation, endless }: Breakage): string {
  if (!expectation)
    return `a run never ends: ${endless?.replace(/^arm ".*?", .*?seed \d+: /, '').replace(/\.$/, '')}`;
  const { value } = expectation;
  const figure = value === undefined ? 'has no value' : `is ${showAgainst(expectation, value)}`;
  return `its ${nameConstraint(expectation)} ${figure}, and must be ${describeBound(expectation)}`;
}

function findWeakestPoint(margins: Margin[]): Margin | undefined {
  const lasting = ({ trouble, survives, sustains }: Margin): number =>
    shareOfBadDay(trouble, sustains ?? survives);
  const breaking = ({ trouble, breaks = 0 }: Margin): number => shareOfBadDay(trouble, breaks);
  return margins
    .filter(({ breakage, sustains }) => breakage ?? sustains !== undefined)
    .sort((a, b) => lasting(a) - lasting(b) || breaking(a) - breaking(b))[0];
}

function describeUntroubled(arms: StressedArm[]): string[] {
  const [first, ...more] = arms.filter(({ failsUntroubled }) => failsUntroubled);
  if (!first) return [];
  const others = listWords(more.map(({ arm }) => `"${arm}"`));
  return [
    `"${first.arm}" fails with no trouble at all: ${describeBreakage(first.failsUntroubled as Breakage)}.`,
    ...(more.length > 0 ? [`So ${more.length > 1 ? 'do' : 'does'} ${others}.`] : []),
  ];
}

function describeBreak({ trouble, breaks = 0, breakage }: Margin): string {
  return breakage ? ` At ${showLevel(trouble, breaks)} ${describeBreakage(breakage)}.` : '';
}

function describeShortfalls(margins: Margin[]): string[] {
  const short = margins.filter(({ met }) => met === false);
  const sentences = short.slice(0, MOST_SHORTFALLS).map((margin, index) => {
    const { arm, trouble, survives, sustains, required } = margin;
    const level = sustains ?? survives;
    const most = level > calmLevel(trouble) ? `only ${showLevel(trouble, level)}` : 'none';
    const shortfall = `Falls short: "${arm}" must survive ${describeLevels({ [trouble]: required })}, and survives ${most}`;
    if (sustains !== undefined) return `${shortfall} in the long run.`;
    return `${shortfall}.${index === 0 ? describeBreak(margin) : ''}`;
  });
  const more = short.length - MOST_SHORTFALLS;
  return more > 0 ? [...sentences, `The table marks ${counted(more, 'more shortfall')}.`] : sentences;
}

function describeWeakest(margin: Margin): string {
  const { arm, trouble, survives, sustains, confirmed } = margin;
  const level = sustains ?? survives;
  const reach =
    level > calmLevel(trouble)
      ? `${confirmed ? 'survives' : 'may survive'} ${describeLevels({ [trouble]: level })}`
      : `has no safe margin for ${trouble}`;
  return `The weakest point: "${arm}" ${reach}${sustains === undefined ? `.${describeBreak(margin)}` : ' in the long run.'}`;
}

function describeStayingDown(margins: Margin[]): string | false {
  const rank = ({ trouble, recovery }: Margin): number => shareOfBadDay(trouble, recovery?.after ?? 0);
  const [first] = margins.toSorted((a, b) => rank(a) - rank(b));
  if (!first) return false;
  const { after, down, runs, watchedMs } = first.recovery as Recovery;
  const others = [...new Set(margins.map(({ arm }) => arm))].filter((arm) => arm !== first.arm);
  const also = others.length > 0 ? ` ${listWords(others.map((arm) => `"${arm}"`))} can stay down too.` : '';
  return `"${first.arm}" stays down after ${describeLevels({ [first.trouble]: after })}: in ${down} of ${counted(runs, 'run')} it had not come back when the traffic ended, ${formatValue(watchedMs, 'ms')} after the trouble had gone.${also}`;
}

function describePairs(arms: StressedArm[]): string | false {
  const [first, ...more] = arms.flatMap(({ arm, pairs }) => pairs.map((pair) => ({ arm, ...pair })));
  if (!first) return false;
  const others =
    more.length > 0
      ? ` ${counted(more.length, 'more such pair')} ${more.length > 1 ? 'were' : 'was'} found.`
      : '';
  return `"${first.arm}" also breaks under ${describeLevels(first.levels)}, each half of what it survives alone.${others}`;
}

function describeMet({ margins, required }: StressResult): string | false {
  const met = margins.filter(({ met }) => met);
  const narrow = met.filter((margin) => margin.survives < Number(margin.required));
  const names = listWords([...new Set(narrow.map(({ trouble }) => trouble))]);
  const doubt = narrow.length > 0 ? `, but ${names} so narrowly that another seed may miss` : '';
  const isWhole = Object.keys(required).every((name) => met.some(({ trouble }) => trouble === name));
  const which = isWhole ? 'that "survive" asks for' : 'that were checked';
  return met.length > 0 && `The margins ${which} are met${doubt}.`;
}
