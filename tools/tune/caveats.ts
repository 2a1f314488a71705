// An answer can meet every constraint and still be bad news. These sentences follow the headline and say why.

import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';
import type { TuneResult } from './result.ts';

export function listCaveats({ status, objective, figures, fewerJobs = 0, warmupMs }: TuneResult): string[] {
  if (!figures || status === 'missed') return [];
  const { errorRate, degraded, worstClass, cut, runs } = figures;
  const aboutJobs = [
    errorRate > ONE_PERCENT && `${formatShare(errorRate)} of the jobs end in error`,
    worstClass &&
      worstClass.errorRate > errorRate + ONE_PERCENT &&
      `${formatShare(worstClass.errorRate)} of the jobs of class "${worstClass.name}" end in error`,
    degraded > ONE_PERCENT && `${formatShare(degraded)} of the jobs are degraded`,
    fewerJobs > ONE_PERCENT &&
      !objective.name.startsWith('workload.') &&
      `${formatShare(fewerJobs)} fewer jobs arrive than with the file's own settings`,
    cut && 'the horizon cuts runs short',
  ].filter(Boolean);
  return [
    aboutJobs.length > 0 && `But ${new Intl.ListFormat('en').format(aboutJobs as string[])}.`,
    warmupMs && `Jobs of the first ${formatValue(warmupMs, 'ms')} are left out, even those that failed.`,
    status === 'narrow' && 'It keeps a bound so narrowly that another seed may well break it.',
    runs < MIN_RUNS && `Only ${runs} fresh runs tried it, too few to rely on: raise the budget.`,
  ].filter((caveat) => typeof caveat === 'string');
}
