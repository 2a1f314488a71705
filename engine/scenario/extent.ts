// How far a workload goes in load and in size, to hold against what a log covered.

import { sumSimple as sum } from 'simple-statistics';
import { type Distribution, meanOf } from '../../lib/time/distribution.ts';
import { addedPrefix, arrivalsEndOf, expectedJobs, type WorkClass } from './classes.ts';
import { type Extent, extent } from './stated-premise.ts';

const WELL_BEYOND = 1.5;

export function goesWellBeyond(covered: Extent, classes: WorkClass[]): boolean {
  const most = (of: (each: WorkClass) => number): number => Math.max(...classes.map(of));
  const together = (of: (each: WorkClass) => number): number =>
    most(({ from: now = 0 }) =>
      sum(classes.filter((each) => (each.from ?? 0) <= now && now <= arrivalsEndOf(each)).map(of)),
    );
  const reached: Record<keyof Extent, () => number> = {
    perSecond: () => together(callsPerSecond),
    atOnce: () => together(({ users, herd }) => users?.count ?? herd ?? 0),
    inputTokens: () => most(meanInput),
    outputTokens: () =>
      // A trace's output includes its reasoning.
      most(
        (each) =>
          meanSize(each, 'outputTokens') +
          (each.recorded?.outputTokens ? 0 : meanSize(each, 'reasoningTokens')),
      ),
  };
  return extent
    .keyof()
    .options.some((key) => covered[key] !== undefined && reached[key]() > WELL_BEYOND * covered[key]);
}

/** A trace's mean rate, or the highest of a list of rates. */
function callsPerSecond(workClass: WorkClass): number {
  const { poisson = [], recorded, from = 0, scale, steps } = workClass;
  const jobs = recorded
    ? expectedJobs(workClass) / Math.max(1, (arrivalsEndOf(workClass) - from) / 1000)
    : scale * Math.max(0, ...[poisson].flat().map(({ perSecond }) => perSecond));
  return jobs * steps.length;
}

/** Halfway through a conversation, a prompt holds half of its turns. */
function meanInput(workClass: WorkClass): number {
  const [input, output] = [meanSize(workClass, 'inputTokens'), meanSize(workClass, 'outputTokens')];
  return addedPrefix(workClass) + input + (((workClass.users?.turns ?? 1) - 1) / 2) * (input + output);
}

function meanSize(workClass: WorkClass, key: 'inputTokens' | 'outputTokens' | 'reasoningTokens'): number {
  const counts = workClass.recorded?.[key];
  const stated: Distribution = workClass[key] ?? 0;
  const usual = counts ? counts.reduce((a, b) => a + b, 0) / counts.length : meanOf(stated);
  return Math.max(...workClass.steps.map((step) => (step[key] === undefined ? usual : meanOf(step[key]))));
}
