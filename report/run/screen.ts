// Several experiments on one screen: a line for each, and the expectations that need action.

import { isMetWithCaveat, wordCheck } from '../../engine/judge/expectations.ts';
import type { ExperimentResult } from '../../engine/judge/finding.ts';
import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import type { Statement } from '../../engine/results/finding.ts';
import { formatShare } from '../../engine/results/format.ts';
import { mainClockOf } from '../../engine/results/groups.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import { type Block, styled, type Text } from '../answer/answer.ts';
import { citedMetric, type FindingVoice, timesAsLong } from '../wording/finding.ts';
import type { PlainVoice } from '../wording/page-voice.ts';
import type { ExperimentAnswer } from './experiment.ts';

const MOST_CHECKS = 3;
const ON_EXPECTATIONS: Statement['kind'][] = ['expectation', 'more-expectations', 'holds'];

export interface Answered {
  result: ExperimentResult;
  voice: PlainVoice;
  answer: ExperimentAnswer;
}

export function oneScreen(all: Answered[]): Block[] {
  const rows = all.map(({ result, voice, answer }) => [
    result.record.name,
    answer.lesson?.[0] ?? briefly(voice, answer),
  ]);
  return [
    [
      { head: ['experiment', 'in brief'], rows },
      { note: `${originOfFigures(all)} Run one alone, or add --verbose, for more.` },
    ],
    all.flatMap(failedChecks),
  ];
}

function originOfFigures(all: Answered[]): string {
  const clock = mainClockOf(all.flatMap(({ result }) => result.runs));
  return `These figures are ${clock === 'virtual' ? 'simulated' : 'measured'}.`;
}

/** The weightiest statement, cut down. */
export function briefly(
  voice: FindingVoice,
  { finding, sentences }: Pick<ExperimentAnswer, 'finding' | 'sentences'>,
): string {
  // The expectations have lines of their own.
  const statements = finding.statements.filter(({ kind }) => !ON_EXPECTATIONS.includes(kind));
  const first =
    statements.find((each) => each.kind !== 'shares' || each.of !== 'within-slo') ??
    (finding.statements[0] as Statement);
  const has = (test: (each: Statement) => boolean): boolean => statements.some(test);
  switch (first.kind) {
    case 'horizon':
      return `cut by the horizon, with ${formatShare(first.values.open)} of the jobs still open`;
    case 'shares': {
      const starved = statements
        .filter((each) => each.kind === 'starved')
        .find(({ arm, share }) => arm === first.arms[0]?.arm && share > ONE_PERCENT + first.arms[0].share);
      const [worst, best] = [first.arms[0], first.arms.at(-1)].map((each) => formatShare(each?.share ?? 0));
      const what = first.of === 'incomplete' ? 'not completed' : first.of;
      const arms = first.arms.filter(({ share }) => formatShare(share) === worst);
      return [
        `${has(({ kind }) => kind === 'extent') ? 'up to ' : ''}${worst} ${what}`,
        arms.length === 1 ? ` with ${voice.arm(arms[0]?.arm ?? '')}` : ` in ${arms.length} arms`,
        starved ? `; ${formatShare(starved.share)} of ${voice.workClass(starved.class)}` : '',
        !starved && best !== worst ? `; at best ${best}` : '',
      ].join('');
    }
    case 'difference': {
      const ends = [...new Set(first.gaps.toReversed().map((gap) => timesAsLong(voice, gap)))];
      // Both ends of a sweep, as the larger alone would flatter.
      const isRatio = METRICS[first.metric].unit === 'ms' && ends.every(Boolean);
      const size = isRatio ? ends.join(' to ').replace(/ [a-z ]+ to /, ' to ') : first.verdict;
      const isMixed =
        first.points < first.swept || has((each) => 'verdict' in each && each.verdict !== first.verdict);
      return `${voice.arm(first.arm)} ${size} on ${citedMetric(voice, first)}${isMixed ? '; mixed' : ''}`;
    }
    case 'no-difference':
      return 'no difference detected';
    default:
      return sentences[finding.statements.indexOf(first)] as string;
  }
}

function failedChecks({ result: { record, expectations }, voice }: Answered): Text[] {
  const notable = expectations
    .filter((check) => !check.passed || isMetWithCaveat(check))
    .sort((a, b) => Number(a.passed) - Number(b.passed));
  const lines = notable.slice(0, MOST_CHECKS).map((check) => {
    const text = voice.say(check.passed ? 'finding.met' : 'finding.failed', {
      check: `${record.name}: ${wordCheck(voice, check)}`,
    });
    return styled(check.passed ? 'caution' : 'failing', text);
  });
  const more = notable.length - MOST_CHECKS;
  return [...lines, more > 0 && `${record.name} has ${more} more.`];
}
