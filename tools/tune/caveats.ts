// What keeps a feasible answer from being good news. These follow the headline, in the same line.

import { ONE_POINT } from '../../engine/judge/finding-work.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';
import type { TuneResult } from './result.ts';

export function listCaveats({ status, objective, figures, fewerJobs = 0, warmupMs }: TuneResult): string[] {
  if (!figures || status === 'missed') return [];
  const { errorRate, degraded, worstClass, cut, runs } = figures;
  const ofWork = [
    errorRate > ONE_POINT && `${formatShare(errorRate)} of the jobs end in error`,
    worstClass &&
      worstClass.errorRate > errorRate + ONE_POINT &&
      `${formatShare(worstClass.errorRate)} of the jobs of class "${worstClass.name}" end in error`,
    degraded > ONE_POINT && `${formatShare(degraded)} of the jobs are degraded`,
    fewerJobs > ONE_POINT &&
      !objective.name.startsWith('workload.') &&
      `${formatShare(fewerJobs)} fewer jobs arrive than with the file's own settings`,
    cut && 'the horizon cuts runs short',
  ].filter(Boolean);
  return [
    ofWork.length > 0 && `But ${new Intl.ListFormat('en').format(ofWork as string[])}.`,
    warmupMs && `Jobs of the first ${formatValue(warmupMs, 'ms')} are left out, even those that failed.`,
    status === 'narrow' && 'It keeps a bound so narrowly that another seed may well break it.',
    runs < MIN_RUNS && `Only ${runs} fresh runs tried it, too few to rely on: raise the budget.`,
  ].filter((caveat) => typeof caveat === 'string');
}
