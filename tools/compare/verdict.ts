// The guard's last line. A pass means "no regression was detected", so it also says what work is going undone.

import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import type { Finding } from '../../engine/results/finding.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import type { Comparison } from './judge.ts';
import { subjectKey } from './matches.ts';
import { describeShares, type Name, subjectNamer } from './phrases.ts';
import type { GuardResult } from './result.ts';

/** Other seeds alone bring a few percent more or fewer jobs. */
const NOTABLY_FEWER = 0.05;

export interface Verdict {
  verdict: string;
  tone: Finding['tone'];
}

export function verdictFor(result: GuardResult): Verdict {
  const { comparisons, threshold, cut, warmups, spoiled } = result;
  const undecided = comparisons.filter(({ verdict }) => verdict === 'undecided');
  const regressions = comparisons.filter(({ regression, verdict }) => regression && verdict !== 'undecided');
  const judged = comparisons.filter(({ verdict }) => verdict !== 'too-few-runs');
  const scope = `in ${counted(judged.length, 'comparison')}, at a threshold of ${Number((threshold * 100).toPrecision(6))}%`;
  const faults = [
    regressions.length > 0 && counted(regressions.length, 'regression'),
    undecided.length > 0 && `${counted(undecided.length, 'undecided rise')} in errors`,
  ].filter(Boolean);
  if (faults.length > 0) return { verdict: `Failed: ${faults.join(' and ')} ${scope}.`, tone: 'failing' };

  const nameSubject = subjectNamer(result.sweeps);
  const name: Name = (subject) => `${nameSubject(subject)} in ${subject.experiment}`;
  const caveats = [
    ...describeFailing(result, name),
    ...describeSetbacks(comparisons, name),
    ...cut.map((experiment) => `The horizon cut runs of ${experiment} short.`),
    ...warmups.map(
      ({ experiment, ms, errors_counted }) =>
        `Jobs of the first ${formatValue(ms, 'ms')} of ${experiment} ${errors_counted ? 'count only for their errors' : 'are left out, even those that failed'}.`,
    ),
    ...spoiled.map(
      (each) =>
        `Lag spoiled ${counted(each.base + each.new, 'real run')} of ${each.experiment}, whose times were not compared.`,
    ),
  ];
  return {
    verdict: [`Passed: no regression detected ${scope}.`, ...caveats].join(' '),
    tone: caveats.length > 0 ? 'caution' : 'fine',
  };
}

/** The worst place of all, and the worst that was not compared, which could hide behind the first. */
function describeFailing({ failing, comparisons }: GuardResult, name: Name): string[] {
  const [worst] = failing;
  if (!worst) return [];
  const compared = new Set(comparisons.map(subjectKey));
  const unguarded = failing.find((each) => !compared.has(subjectKey(each))) ?? worst;
  const more = failing.length > 1 ? `, the most of ${failing.length} places with errors` : '';
  return [
    `But ${formatShare(worst.error_rate)} of the jobs of ${name(worst)} end in error${more}.`,
    ...(unguarded === worst
      ? []
      : [
          `So do ${formatShare(unguarded.error_rate)} of those of ${name(unguarded)}, which is not compared.`,
        ]),
  ];
}

/** The largest of each kind. They pass on other seeds, in few runs, or when `--metric` looks elsewhere. */
function describeSetbacks(comparisons: Comparison[], name: Name): string[] {
  const largest = (sizeOf: (each: Comparison) => number, above: number): Comparison | undefined =>
    comparisons.filter((each) => sizeOf(each) > above).sort((a, b) => sizeOf(b) - sizeOf(a))[0];
  const fallInJobs = ({ jobs }: Comparison): number => 1 - jobs.new / jobs.base;
  const erring = largest(({ not_completed: errors }) => errors.new - errors.base, ONE_PERCENT);
  const degrading = largest(({ degraded }) => degraded.new - degraded.base, ONE_PERCENT);
  const shrinking = largest(fallInJobs, NOTABLY_FEWER);
  return [
    erring && `The error rate of ${name(erring)} rose, ${describeShares(erring.not_completed)}.`,
    degrading && `The degraded share of ${name(degrading)} rose, ${describeShares(degrading.degraded)}.`,
    shrinking && `${formatShare(fallInJobs(shrinking))} fewer jobs arrive for ${name(shrinking)}.`,
  ].filter((line) => line !== undefined);
}
