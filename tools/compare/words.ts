// The guard's result in words, the same for the terminal and for Markdown.

import { metricVerdict } from '../../engine/results/derived.ts';
import { describeChange } from '../../engine/results/differences.ts';
import { counted } from '../../engine/results/phrase.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';
import { type Block, type CommandAnswer, styled } from '../../report/answer/answer.ts';
import { wordPremises } from '../../report/answer/rests-on.ts';
import { IN_ENGLISH, nameMetric } from '../../report/wording/names.ts';
import type { Comparison, Sides } from './judge.ts';
import { SIDES, type Unmatched } from './lineup.ts';
import { describeShares, type Name, subjectNamer } from './phrases.ts';
import type { GuardResult } from './result.ts';
import { comparisonBlocks, type Showing } from './rows.ts';
import { verdictFor } from './verdict.ts';

/** Of each list, so that the whole fits in a comment on a pull request. */
const MOST_SHOWN = 40;
const MOST_SHOWN_BRIEFLY = 5;

export function compareAnswer(result: GuardResult, showing: Showing = {}): CommandAnswer {
  const experiments = [...new Set(result.comparisons.map(({ experiment }) => experiment))];
  const { verdict, tone } = verdictFor(result);
  const replacing = result.comparisons.some(({ replaces }) => replaces);
  return {
    blocks: experiments.flatMap((name) => sectionFor(name, result, showing)),
    restsOn: wordPremises(IN_ENGLISH, result.restsOn),
    warnings: [
      ...result.unfinished,
      ...describeUnmatched(result.unmatched, result, replacing),
      ...describeUnjudged(result),
    ],
    verdict: styled(tone, verdict),
    fitsScreen: true,
  };
}

function sectionFor(experiment: string, result: GuardResult, showing: Showing): Block[] {
  const name = subjectNamer(result.sweeps);
  const all = result.comparisons.filter((each) => each.experiment === experiment);
  const changes = result.changes.filter((each) => each.experiment === experiment);
  const most = showing.verbose ? MOST_SHOWN : MOST_SHOWN_BRIEFLY;
  const tables = comparisonBlocks(all, name, showing);
  const items = [
    ...changes.slice(0, most).map((change) => `Changed ${describeChange(change)}`),
    changes.length > most && `${counted(changes.length - most, 'more key')} changed; --json has them all.`,
    changes.length === 0 && 'The settings of what both ran are the same.',
    describeNoFinding(all) || (tables.length === 0 && 'No difference is worth a row.'),
    ...all
      .filter(({ verdict }) => verdict === 'undecided')
      .slice(0, most)
      .map((each) => describeUndecided(each, name)),
  ].filter((line) => line !== false);
  return [
    [{ heading: styled('strong', `${experiment}: means of ${describeRuns(all)}`) }, { items }],
    ...tables,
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

function describeUndecided(comparison: Comparison, name: Name): string {
  const { not_completed, n, runs_needed } = comparison;
  return `Undecided: the error rate of ${name(comparison)} rose, ${describeShares(not_completed)}, and ${n} runs cannot tell that from luck. About ${runs_needed} would.`;
}

/** `replacing` says that some of them took the place of others. */
export function describeUnmatched(unmatched: Unmatched[], dirs: Sides<string>, replacing = false): string[] {
  const fate = replacing ? 'compared on errors at most' : 'not compared';
  return SIDES.flatMap((side) => {
    const names = unmatched
      .filter(({ only_in }) => only_in === side)
      .map(
        ({ kind, name, experiment }) => `${kind} ${name}${kind === 'experiment' ? '' : ` of ${experiment}`}`,
      );
    return names.length > 0 ? `Only in ${dirs[side]}, so ${fate}: ${listOf(names)}.` : [];
  });
}

function describeUnjudged({ comparisons, threshold }: GuardResult): string[] {
  const tooFew = comparisons.filter(({ verdict }) => verdict === 'too-few-runs');
  const places = tooFew.map(({ experiment, clock }) => `${experiment} on the ${clock} clock`);
  const unsure = comparisons.filter((comparison) => mayHideRegression(comparison, threshold));
  return [
    tooFew.length > 0 &&
      `${counted(tooFew.length, 'comparison')} had under ${MIN_RUNS} runs, too few to detect anything: ${listOf([...new Set(places)])}. Raise --runs, or --real-runs.`,
    unsure.length > 0 &&
      `${counted(unsure.length, 'comparison')} detected nothing, yet cannot rule out a change for the worse above the threshold in ${[...new Set(unsure.map(({ metric }) => nameMetric(IN_ENGLISH, metric)))].join(', ')}. More runs narrow the intervals.`,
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
