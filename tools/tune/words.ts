// Puts a search's result into the sentences that lead its answer: what to choose, how sure that is, and what
// stops a better choice.

import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import type { Finding } from '../../engine/results/finding.ts';
import { formatNumber, formatShare, formatValue } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import type { ImpliedMetric, StatedConstraint } from '../search/constraints.ts';
import { describeBound, nameConstraint, showAgainst } from '../search/names.ts';
import { FEWEST_TO_CONFIRM } from './confirm.ts';
import { nameObjective, showSetting } from './names.ts';
import type { ConstraintResult, FreshResult, TuneResult } from './result.ts';

/** The scenario does not state these constraints, so each comes with its reason or the way to lift it. */
const WHY_IMPLIED: Record<ImpliedMetric, string> = {
  excess_errors: 'The stated bound alone would not see those errors.',
  warmup_error_rate: 'To allow more, bound warmup_errors under expect.',
  degraded_share: 'To allow more, bound degraded under expect.',
  sustained_load: 'A short run can get by on more, but that cannot last.',
};

export interface Lead {
  /** The first one is the headline. */
  sentences: string[];
  tone: Finding['tone'];
}

export function leadFor(result: TuneResult): Lead {
  const { best, status, figures, warnings, restsOn } = result;
  if (Object.keys(best).length === 0) return { sentences: ['No candidate could be run.'], tone: 'failing' };
  if (!figures) {
    const headline = 'Not confirmed: these are the best settings so far, and no fresh run has tried them.';
    return { sentences: [headline], tone: 'failing' };
  }
  if (status === 'missed') return { sentences: describeMiss(result, figures), tone: 'failing' };
  const undone = describeUndoneWork(result, figures);
  const isInDoubt =
    status === 'narrow' ||
    restsOn.some(({ miss }) => miss) ||
    warnings.some(({ kind }) => ['overload', 'initial-fill', 'own-errors'].includes(kind));
  return {
    sentences: [
      describeBest(result, figures),
      undone,
      describeConfidence(result, figures),
      result.feasible && describeObstacle(result),
    ].filter((sentence) => typeof sentence === 'string'),
    tone: !result.feasible ? 'failing' : undone || isInDoubt ? 'caution' : 'fine',
  };
}

function describeMiss({ budget }: TuneResult, { constraints }: FreshResult): string[] {
  const [first, ...more] = constraints.filter(({ met }) => !met) as [ConstraintResult];
  const { estimate, unmeasured } = first;
  const figure = unmeasured
    ? 'covers jobs that are never measured, since they come in the warm-up or past the horizon'
    : estimate
      ? `is ${showAgainst(first, estimate.value)}, and must be ${describeBound(first)}`
      : 'has no value in too many runs';
  const others = more.length > 0 ? ` They miss ${counted(more.length, 'more bound')}.` : '';
  return [
    `Nothing that was tried meets the expectations.${budget < 2 * FEWEST_TO_CONFIRM ? ' A larger --budget would try more.' : ''}`,
    `With the nearest settings, ${nameConstraint(first)} ${figure}.${whyImplied(first)}${others}`,
  ];
}

function whyImplied({ implied, metric }: StatedConstraint): string {
  return implied ? ` ${WHY_IMPLIED[metric as ImpliedMetric]}` : '';
}

function showObjective(
  { objective }: TuneResult,
  settings: TuneResult['best'],
  mean: number | undefined,
): string {
  const setting = settings[objective.name];
  if (setting !== undefined) return showSetting(objective.name, setting);
  return mean === undefined ? 'no value' : formatValue(mean, objective.unit ?? 'count');
}

function describeBest(result: TuneResult, { objective: mean, constraints }: FreshResult): string {
  const { objective, feasible } = result;
  const value = showObjective(result, result.best, mean?.value);
  const reach = `${nameObjective(objective)} ${feasible ? 'can' : 'may'} go as ${objective.goal === 'minimize' ? 'low' : 'high'} as ${value}`;
  const within = constraints.some(({ implied }) => !implied) ? ' and still meet the expectations' : '';
  return `${feasible ? 'The' : 'Not confirmed: the'} ${reach}${within}.${describeGain(result)}`;
}

function describeGain({ gain, own }: TuneResult): string {
  if (own?.isBest) return " The file's own settings are already the best found.";
  const before = own?.figures?.objective?.value;
  if (!gain || !before) return '';
  const { value, low = value, high = value } = gain;
  const misses = own?.figures?.constraints.some(({ met }) => !met) ? ', which miss the expectations' : '';
  const change =
    low <= 0 && high >= 0
      ? `${low === high ? 'the same as' : 'no clear change from'}`
      : `${formatNumber(Math.abs((100 * value) / before))}% ${value < 0 ? 'less' : 'more'} than`;
  return ` That is ${change} ${change.endsWith('from') ? '' : 'with '}the file's own settings${misses}.`;
}

/** An answer can meet every expectation and still be bad news, since the expectations may allow much. */
function describeUndoneWork({ objective, fewerJobs = 0 }: TuneResult, figures: FreshResult): string | false {
  const { errorRate, degraded, worstClass, cut, warmupErrorRate = 0 } = figures;
  const clauses = [
    errorRate > ONE_PERCENT && `${formatShare(errorRate)} of the jobs end in error`,
    worstClass &&
      worstClass.errorRate > errorRate + ONE_PERCENT &&
      `${formatShare(worstClass.errorRate)} of the jobs of class "${worstClass.name}" end in error`,
    warmupErrorRate > ONE_PERCENT && `${formatShare(warmupErrorRate)} of the warm-up's jobs end in error`,
    degraded > ONE_PERCENT && `${formatShare(degraded)} of the jobs are degraded`,
    fewerJobs > ONE_PERCENT &&
      !objective.name.startsWith('workload.') &&
      `${formatShare(fewerJobs)} fewer jobs arrive than with the file's own settings`,
    cut && 'the horizon cuts runs short',
  ].filter((clause) => typeof clause === 'string');
  return clauses.length > 0 && `But ${new Intl.ListFormat('en').format(clauses)}.`;
}

function describeConfidence({ status }: TuneResult, { runs }: FreshResult): string {
  const held = `It held in ${counted(runs, 'fresh simulated run')}`;
  if (status === 'unconfirmed')
    return `${held}, but it takes ${FEWEST_TO_CONFIRM} to confirm it. Raise --budget.`;
  if (status === 'narrow') return `${held}, but so narrowly that it may well miss when it is run again.`;
  return `${held}. Run again, the scenario should keep each bound at least 9 times in 10.`;
}

function describeObstacle(result: TuneResult): string {
  const { binds, runnerUp, objective, leeway } = result;
  const better = objective.goal === 'minimize' ? 'lower' : 'higher';
  if (!binds || !runnerUp) {
    const isAtEdge = leeway.some(({ path, edge }) => edge && path === objective.name);
    return isAtEdge
      ? `No expectation stops it going ${better}: it is at the end of its range.`
      : `No expectation ruled out a ${better} one.`;
  }
  const { settings, objective: mean, estimate, within } = runnerUp;
  const figure = estimate ? `is ${showAgainst(binds, estimate.value)}` : 'is far out of bounds';
  const verdict = within
    ? `, too near its bound of ${formatValue(binds.bound, binds.unit)} to rely on`
    : `, and must be ${describeBound(binds)}`;
  return `What stops a ${better} one is the ${nameConstraint(binds)}: at ${showObjective(result, settings, mean)} it ${figure}${verdict}.${whyImplied(binds)}`;
}
