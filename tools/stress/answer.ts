// The answer of `stress`. The terminal, Markdown, JSON and the page only show it.

import { join } from 'node:path';
import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { isNote } from '../../engine/results/manifest-warnings.ts';
import { counted } from '../../engine/results/phrase.ts';
import type { TroubleName } from '../../engine/scenario/survive.ts';
import { type CommandAnswer, styled } from '../../report/answer/answer.ts';
import { wordPremises } from '../../report/answer/rests-on.ts';
import { IN_ENGLISH } from '../../report/wording/names.ts';
import { PlainVoice } from '../../report/wording/page-voice.ts';
import { showLevel } from '../search/names.ts';
import { isTemporary } from '../search/troubles.ts';
import { BREAKS_FOLDER } from './breaks.ts';
import { describeLevels, listWords } from './names.ts';
import type { Margin, StressResult } from './result.ts';
import { marginsTable } from './tables.ts';
import { DEFAULT_EXPECTATION } from './target.ts';
import { stressLead, undoneShare } from './words.ts';

/** The slowest provider that is tried makes every call 10 times longer, so only waits beyond that are news. */
const LONG_WAIT = 15;

export const STRESS_FILES = { page: 'index.html', figures: 'figures' };

export function stressAnswer(result: StressResult, dir: string): CommandAnswer {
  const { sentences, tone } = stressLead(result);
  const [headline = '', ...rest] = sentences;
  const hasBreaks =
    result.margins.some(({ breakage, recovery }) => breakage ?? recovery?.file) ||
    result.arms.some(({ failsUntroubled, pairs }) => failsUntroubled ?? pairs.length > 0);
  return {
    blocks: [
      [styled(tone, headline), ...rest],
      [marginsTable(result.margins), explainMargins(result)],
      [
        ...listStressNotes(result),
        hasBreaks && `Each break, as a scenario to run: ${join(dir, BREAKS_FOLDER)}`,
        result.map && `Map: ${join(dir, STRESS_FILES.figures, 'map.png')}`,
        `Page: ${join(dir, STRESS_FILES.page)}`,
      ],
    ],
    ...wordStressGrounds(result),
    fitsScreen: true,
  };
}

export function explainMargins({ margins, runs }: StressResult): string | false {
  const sentences = [
    `From ${counted(runs, 'simulated run')}. A margin should hold on 19 seeds in 20.`,
    margins.some(({ breaks }) => breaks === undefined) && '+: no break was found up to there.',
    margins.some(({ recovers, recovery }) => recovers && recovery?.recoveryMs === undefined) &&
      'Catching up: it serves again, but is not back to normal when the traffic ends.',
    margins.some(({ confirmed }) => !confirmed) && '?: not confirmed; raise --budget.',
  ];
  return margins.length > 0 && sentences.filter(Boolean).join(' ');
}

export function listStressNotes(result: StressResult): string[] {
  const { arms, margins, leftOut, realArms, required } = result;
  const quote = (names: string[]): string => listWords(names.map((name) => `"${name}"`));
  const defaulted = arms.filter(({ defaulted }) => defaulted).map(({ arm }) => arm);
  const held =
    defaulted.length === arms.length && arms.length > 1
      ? 'every arm is'
      : `${quote(defaulted)} ${defaulted.length > 1 ? 'are' : 'is'}`;
  const unchecked = (Object.keys(required) as TroubleName[]).filter(
    (name) =>
      !arms.some(({ guarded, failsUntroubled }) => guarded && failsUntroubled) &&
      !margins.some(({ trouble, met }) => trouble === name && met !== undefined),
  );
  const unwatched = margins.filter((margin) => isTemporary(margin.trouble) && !margin.recovery);
  return [
    defaulted.length > 0 &&
      `With no expectation on errors, ${held} held to an error rate of ${DEFAULT_EXPECTATION.max}.`,
    describeLetThrough(margins),
    describeLongWaits(result),
    describeUnsustained(margins),
    ...leftOut.map(({ trouble, reason }) => `Left out: ${trouble}, since ${reason}.`),
    unchecked.length > 0 && `What "survive" asks of ${listWords(unchecked)} was not checked.`,
    realArms.length > 0 && `Left out: ${quote(realArms)}, since a command runs on the real clock only.`,
    unwatched.length > 0 &&
      `Too few jobs follow the ${listWords([...new Set(unwatched.map(({ trouble }) => trouble))])} to measure recovery.`,
  ].filter((note) => typeof note === 'string');
}

/** An arm can keep its expectations while work is failing behind them. */
function describeLetThrough(margins: Margin[]): string | false {
  const [worst] = margins.toSorted((a, b) => undoneShare(b) - undoneShare(a));
  if (!worst || undoneShare(worst) <= ONE_PERCENT) return false;
  const fate = undoneShare(worst) === worst.errorRate ? 'end in error' : 'are degraded';
  return `"${worst.arm}" keeps its expectations under ${describeLevels({ [worst.trouble]: worst.survives })}, but ${formatShare(undoneShare(worst))} of its jobs ${fate}.`;
}

function describeLongWaits({ arms, margins }: StressResult): string | false {
  const growthOf = ({ arm, latencyP95Ms = 0 }: Margin): number =>
    latencyP95Ms / (arms.find((each) => each.arm === arm)?.unboundedLatencyP95Ms || Number.POSITIVE_INFINITY);
  const [worst] = margins.toSorted((a, b) => growthOf(b) - growthOf(a));
  if (!worst || growthOf(worst) <= LONG_WAIT) return false;
  return `No expectation bounds the waits of "${worst.arm}": it survives ${describeLevels({ [worst.trouble]: worst.survives })} with a p95 latency of ${formatValue(worst.latencyP95Ms ?? 0, 'ms')}.`;
}

function describeUnsustained(margins: Margin[]): string | false {
  const brief = margins.filter(({ sustains }) => sustains !== undefined);
  const byArm = [...new Set(brief.map(({ arm }) => arm))].map((arm) => {
    const levels = brief
      .filter((margin) => margin.arm === arm)
      .map(({ trouble, sustains = 0 }) => `${showLevel(trouble, sustains)} for ${trouble}`);
    return `the margin of "${arm}" is at most ${listWords(levels)}`;
  });
  return (
    byArm.length > 0 &&
    `A rate limit starts with a full allowance, so a short run bears more than a long one. In the long run ${byArm.join('; ')}.`
  );
}

export function wordStressGrounds(
  result: StressResult,
): Required<Pick<CommandAnswer, 'warnings' | 'restsOn'>> {
  const { warnings, restsOn, margins, spanMs, struck } = result;
  const voice = new PlainVoice();
  const word = (isWanted: boolean): string[] => [
    ...new Set(warnings.filter((each) => isNote(each) === isWanted).map((each) => voice.warning(each))),
  ];
  const notes = word(true);
  const span = formatValue(spanMs, 'ms');
  const spike = margins.some(({ trouble }) => trouble === 'spike')
    ? `, and a spike lasts ${formatValue(spanMs / 10, 'ms')}`
    : '';
  if (spanMs > 0 && margins.some(({ trouble }) => isTemporary(trouble)))
    notes.push(`An outage or a spike comes once in ${span} of traffic${spike}.`);
  if (struck.length > 0)
    notes.push(`Trouble strikes the first provider, ${listWords(struck.map((name) => `"${name}"`))}.`);
  return {
    warnings: word(false),
    restsOn: [...wordPremises(IN_ENGLISH, restsOn), ...notes.map((text) => ({ text, miss: false }))],
  };
}
