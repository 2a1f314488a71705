// Works out how badly one run must go to break a constraint by itself, so that it can be ended there.

import type { Metric } from '../../engine/results/metrics.ts';
import type { Tripwire } from '../../engine/run/tripwires.ts';
import { expectedJobs, type WorkClass } from '../../engine/scenario/classes.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Constraint } from './constraints.ts';

/** This share of the completed jobs lies beyond each percentile. */
const BEYOND: Partial<Record<Metric, number>> = {
  latency_p50_ms: 0.5,
  latency_p95_ms: 0.05,
  latency_p99_ms: 0.01,
};

/** A run with no more failures than this goes on to its end, so that near misses can be ranked. */
const NEAR_MISS = { share: 0.01, jobs: 20 };

/** A run that trips one of these breaks a constraint of its cell, however the rest of `trials` runs go. */
export function tripwiresFor(constraints: Constraint[], { classes }: Cell, trials: number): Tripwire[] {
  return constraints.flatMap(({ metric, side, bound, over, class: name }): Tripwire | never[] => {
    if (over === 'median' && trials > 1) return [];
    const jobs = mostJobs(classes.filter((each) => (name ?? each.name) === each.name));
    // One run breaks a mean only if it takes up the room of all the others.
    const room = over === 'mean' ? trials : 1;
    const wire = (most: number, slowerThanMs?: number): Tripwire | never[] =>
      Number.isFinite(most) ? { most, slowerThanMs, class: name } : [];
    const failures = (count: number): Tripwire | never[] =>
      wire(Math.max(room * count, NEAR_MISS.share * jobs, NEAR_MISS.jobs));
    if (metric === 'goodput' && side === 'min') return failures((1 - bound) * jobs);
    if (side === 'min') return [];
    if (metric === 'error_rate') return failures(bound * jobs);
    if (metric === 'failed') return failures(bound);
    const beyond = BEYOND[metric as Metric];
    return beyond ? wire(beyond * jobs + 1, room * bound) : [];
  });
}

/** A drawn count passes its mean by six standard deviations too seldom to matter. Users' turns have no bound. */
function mostJobs(classes: WorkClass[]): number {
  if (classes.some(({ users }) => users)) return Number.POSITIVE_INFINITY;
  const expected = classes.reduce((sum, each) => sum + expectedJobs(each), 0);
  const isDrawn = classes.some(({ poisson, spike, scale }) => poisson ?? spike ?? scale !== 1);
  return isDrawn ? expected + 6 * Math.sqrt(expected) + 6 : expected;
}
