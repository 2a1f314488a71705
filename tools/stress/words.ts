// The sentences that lead the answer. The worst news comes first.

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
    passed && describeMet(margins),
  ].filter((sentence) => typeof sentence === 'string');
  const isFrail =
    down.length > 0 ||
    arms.some(({ failsUntroubled, pairs }) => failsUntroubled ?? pairs.length > 0) ||
    margins.some(
      ({ trouble, breaks, confirmed }) => !confirmed || (breaks && shareOfBadDay(trouble, breaks) < 1),
    ) ||
    restsOn.some(({ miss }) => miss);
  return {
    sentences: sentences.length > 0 ? sentences : ['None of these troubles applies to the scenario.'],
    tone: !passed ? 'failing' : isFrail || margins.length === 0 ? 'caution' : 'fine',
  };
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
  const compare = (a: Margin, b: Margin, key: 'survives' | 'breaks'): number =>
    shareOfBadDay(a.trouble, a[key] ?? 0) - shareOfBadDay(b.trouble, b[key] ?? 0);
  return margins
    .filter(({ breakage }) => breakage)
    .sort((a, b) => compare(a, b, 'survives') || compare(a, b, 'breaks'))[0];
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
    const { arm, trouble, survives, required } = margin;
    const most = survives > calmLevel(trouble) ? `only ${showLevel(trouble, survives)}` : 'none';
    return `Falls short: "${arm}" must survive ${describeLevels({ [trouble]: required })}, and survives ${most}.${index === 0 ? describeBreak(margin) : ''}`;
  });
  const more = short.length - MOST_SHORTFALLS;
  return more > 0 ? [...sentences, `The table marks ${counted(more, 'more shortfall')}.`] : sentences;
}

function describeWeakest(margin: Margin): string {
  const { arm, trouble, survives, confirmed } = margin;
  const reach =
    survives > calmLevel(trouble)
      ? `${confirmed ? 'survives' : 'may survive'} ${describeLevels({ [trouble]: survives })}`
      : `has no safe margin for ${trouble}`;
  return `The weakest point: "${arm}" ${reach}.${describeBreak(margin)}`;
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

function describeMet(margins: Margin[]): string | false {
  const met = margins.filter(({ met }) => met);
  const narrow = met.filter(({ survives, required = 0 }) => survives < required);
  const names = listWords([...new Set(narrow.map(({ trouble }) => trouble))]);
  const doubt = narrow.length > 0 ? `, but ${names} so narrowly that another seed may miss` : '';
  return met.length > 0 && `The margins that "survive" asks for are met${doubt}.`;
}
