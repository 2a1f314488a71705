// The guard's result in words, the same for the terminal and for Markdown.

import { JUDGE_PHRASES } from '../../engine/judge/phrases.ts';
import { Voice } from '../../engine/judge/voice.ts';
import { metricVerdict } from '../../engine/results/derived.ts';
import { describeChange } from '../../engine/results/differences.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import { counted } from '../../engine/results/phrase.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';
import { type Block, type CommandAnswer, styled } from '../../report/answer/answer.ts';
import type { Comparison, Sides } from './judge.ts';
import { SIDES, type Unmatched } from './lineup.ts';
import { describeShares, nameSubject, type Quote } from './phrases.ts';
import type { GuardResult } from './result.ts';
import { verdictFor } from './verdict.ts';

/** Of each list, so that the whole fits in a comment on a pull request. */
const MOST_SHOWN = 40;
const VOICE = new Voice(JUDGE_PHRASES, {});

const TABLE_HEAD = ['arm', 'metric', 'base', 'new', 'change [95% interval]', 'errors', 'verdict'];

/** `showAll` lists the comparisons in which no difference was detected, too. */
export function compareAnswer(result: GuardResult, quote: Quote, showAll: boolean): CommandAnswer {
  const experiments = [...new Set(result.comparisons.map(({ experiment }) => experiment))];
  const { verdict, tone } = verdictFor(result, quote);
  return {
    blocks: experiments.flatMap((name) => sectionFor(name, result, quote, showAll)),
    warnings: [
      ...result.unfinished.map(quote),
      ...describeUnmatched(result.unmatched, result, quote),
      ...describeUnjudged(result, quote),
    ],
    verdict: styled(tone, verdict),
  };
}

function sectionFor(name: string, result: GuardResult, quote: Quote, showAll: boolean): Block[] {
  const all = result.comparisons.filter(({ experiment }) => experiment === name);
  const changes = result.changes.filter(({ experiment }) => experiment === name);
  const shown = all
    .filter(({ verdict }) => showAll || ['better', 'worse', 'vanished', 'undecided'].includes(verdict))
    .sort((a, b) => Number(b.regression) - Number(a.regression));
  const items = [
    ...changes.slice(0, MOST_SHOWN).map((change) => `Changed ${quote(describeChange(change))}`),
    changes.length > MOST_SHOWN && `${changes.length - MOST_SHOWN} more keys changed; --json has them all.`,
    changes.length === 0 && 'The settings of what both ran are the same.',
    describeNoFinding(all),
    ...all
      .filter(({ verdict }) => verdict === 'undecided')
      .slice(0, MOST_SHOWN)
      .map((each) => describeUndecided(each, quote)),
    shown.length > MOST_SHOWN && `The first ${MOST_SHOWN} rows of ${shown.length}; --json has them all.`,
  ].filter((line) => line !== false);
  return [
    [{ heading: styled('strong', `${quote(name)}: means of ${describeRuns(all)}`) }, { items }],
    [{ head: TABLE_HEAD, rows: shown.slice(0, MOST_SHOWN).map((comparison) => rowFor(comparison, quote)) }],
  ];
}

/** Each clock has its own count, as real runs are usually far fewer. */
function describeRuns(comparisons: Comparison[]): string {
  const paired = comparisons[0]?.paired;
  const counts = [...new Set(comparisons.map(({ clock }) => clock))].map((clock) => {
    const runs = comparisons.reduce((most, each) => Math.max(most, each.clock === clock ? each.n : 0), 0);
    return `${runs} ${paired ? 'paired' : 'independent'} runs (${clock === 'real' ? 'measured' : 'simulated'})`;
  });
  return counts.join(' and ') + (paired ? '' : ', as the seeds differ');
}

function describeNoFinding(comparisons: Comparison[]): string | false {
  const judged = comparisons.filter(({ verdict }) => verdict !== 'too-few-runs');
  if (judged.length === 0) return 'Too few runs to detect anything.';
  if (judged.some(({ verdict }) => verdict !== 'no-difference-detected')) return false;
  return `No difference detected${judged.length < comparisons.length ? ' where there were enough runs' : ''}.`;
}

function describeUndecided(comparison: Comparison, quote: Quote): string {
  const { not_completed, n, runs_needed } = comparison;
  return `Undecided: the error rate of ${quote(nameSubject(comparison))} rose, ${describeShares(not_completed)}, and ${n} runs cannot tell that from luck. About ${runs_needed} would.`;
}

function rowFor(comparison: Comparison, quote: Quote): string[] {
  const { metric, not_completed, degraded, regression, verdict } = comparison;
  const means = SIDES.map((side) => {
    const value = comparison[side];
    return value === undefined ? 'none' : formatValue(value, METRICS[metric].unit);
  });
  const words = verdict === 'worse' ? 'worse, within the threshold' : verdict.replaceAll('-', ' ');
  return [
    quote(nameSubject(comparison)),
    metric,
    ...means,
    describeDifference(comparison),
    describeShares(not_completed) +
      (degraded.base + degraded.new > 0 ? `; degraded ${describeShares(degraded)}` : ''),
    verdict === 'undecided' ? 'UNDECIDED' : regression ? 'REGRESSION' : words,
  ];
}

function describeDifference({ metric, difference, ci_low, ci_high, ratio }: Comparison): string {
  if (difference === undefined) return 'no job got that far';
  const signed = (value: number): string => VOICE.difference(value, METRICS[metric].unit);
  return [
    signed(difference),
    ci_low !== undefined && ci_high !== undefined && `[${signed(ci_low)}, ${signed(ci_high)}]`,
    ratio !== undefined && ratio !== 1 && `${ratio > 1 ? '+' : '-'}${formatShare(Math.abs(ratio - 1))}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeUnmatched(unmatched: Unmatched[], dirs: Sides<string>, quote: Quote): string[] {
  return SIDES.flatMap((side) => {
    const names = unmatched
      .filter(({ only_in }) => only_in === side)
      .map(
        ({ kind, name, experiment }) =>
          `${kind} ${quote(name)}${kind === 'experiment' ? '' : ` of ${quote(experiment)}`}`,
      );
    return names.length > 0 ? `Only in ${quote(dirs[side])}, so not compared: ${listOf(names)}.` : [];
  });
}

function describeUnjudged({ comparisons, threshold }: GuardResult, quote: Quote): string[] {
  const tooFew = comparisons.filter(({ verdict }) => verdict === 'too-few-runs');
  const places = tooFew.map(({ experiment, clock }) => `${quote(experiment)} on the ${clock} clock`);
  const unsure = comparisons.filter((comparison) => mayHideRegression(comparison, threshold));
  return [
    tooFew.length > 0 &&
      `${counted(tooFew.length, 'comparison')} had under ${MIN_RUNS} runs, too few to detect anything: ${listOf([...new Set(places)])}. Raise --runs, or --real-runs.`,
    unsure.length > 0 &&
      `${counted(unsure.length, 'comparison')} detected nothing, yet cannot rule out a change for the worse above the threshold in ${[...new Set(unsure.map(({ metric }) => metric))].join(', ')}. More runs narrow the intervals.`,
  ].filter((line) => line !== false);
}

function mayHideRegression(comparison: Comparison, threshold: number): boolean {
  const { verdict, metric, base, ci_low = 0, ci_high = 0 } = comparison;
  const isRegression = (end: number): boolean =>
    metricVerdict(metric, end, Math.abs(end) > threshold * base) === 'worse';
  return verdict === 'no-difference-detected' && [ci_low, ci_high].some(isRegression);
}

function listOf(names: string[]): string {
  const more = names.length > MOST_SHOWN ? [`and ${names.length - MOST_SHOWN} more`] : [];
  return [...names.slice(0, MOST_SHOWN), ...more].join('; ');
}
