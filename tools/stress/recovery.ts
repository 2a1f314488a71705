// Whether an arm comes back once a trouble has passed. Each run is held against the same run without it.

import { sumSimple as sum } from 'simple-statistics';
import type { Course } from '../../engine/run/course.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { TroubleLevels } from '../../engine/scenario/survive.ts';
import type { Sample } from '../search/sample.ts';
import type { Testbed } from '../search/testbed.ts';
import { spanOf, TROUBLES } from '../search/troubles.ts';

const STEPS = 200;
/** A stretch must look normal for this many steps. */
const QUIET_STEPS = 10;
/** A run is down if it finishes this much less work than the calm one, and too much less for it to be chance. */
const DOWN = { share: 0.25, deviations: 3 };
/** Jobs are back to normal when they fail within these points as often, and take at most this many times as long. */
const NORMAL = { points: 0.05, slower: 1.5 };

export interface Aftermath {
  /** This many of the `runs` were still down when the traffic ended. */
  down: number;
  runs: number;
  /** The traffic went on for this long after the trouble. */
  watchedMs: number;
  /** The mean time until new jobs fare as usual. There is none if a run had not got there when the traffic ended. */
  recoveryMs?: number;
}

/** Gives a testbed whose runs record their course. */
export function watching(testbed: Testbed): Testbed {
  async function planWith(...settings: Parameters<Testbed['planWith']>): ReturnType<Testbed['planWith']> {
    const plan = await testbed.planWith(...settings);
    const cells = plan.cells.map((cell) => ({ ...cell, course: { stepMs: stepOf(cell), steps: STEPS } }));
    return { ...plan, cells };
  }
  return { ...testbed, planWith };
}

/** Gives the aftermath at the sweep point where it is worst, or nothing if too few jobs follow the trouble. */
export function judgeAftermath(troubled: Sample, calm: Sample): Aftermath | undefined {
  const all = troubled.cells.flatMap((cell, index) => {
    const endsAt = endOf(cell, troubled.settings);
    const first = Math.ceil(endsAt / stepOf(cell));
    const watchedMs = STEPS * stepOf(cell) - endsAt;
    if (troubled.setAside) return { down: 1, runs: 1, watchedMs };
    const usual = calm.resultsAt(index);
    const pairs = troubled.resultsAt(index).flatMap(({ course }, trial) => {
      const other = usual[trial]?.course;
      return course && other && isTelling(other, first) ? [[course, other] as const] : [];
    });
    if (pairs.length === 0) return [];
    const down = pairs.filter(([course, other]) => staysDown(course, other, first)).length;
    const steps = sum(pairs.map(([course, other]) => stepsToRecover(course, other, first))) / pairs.length;
    const recoveryMs = down === 0 && Number.isFinite(steps) ? Math.round(steps * stepOf(cell)) : undefined;
    return { down, runs: pairs.length, watchedMs, recoveryMs };
  });
  const time = ({ recoveryMs = Number.MAX_VALUE }: Aftermath): number => recoveryMs;
  return all.sort((a, b) => b.down - a.down || time(b) - time(a))[0];
}

function stepOf(cell: Cell): number {
  const { from, ms } = spanOf(cell);
  return (from + ms) / STEPS || 1;
}

function endOf(cell: Cell, levels: TroubleLevels): number {
  const ends = Object.entries(TROUBLES).map(([name, { endsAt }]) => {
    const level = levels[name as keyof TroubleLevels];
    return level && endsAt ? endsAt(cell, level) : 0;
  });
  return Math.max(...ends);
}

/** Gives the step from which the calm run finishes this share of all that it finishes from `first` on. */
function startOfLast(share: number, { finished }: Course, first: number): number {
  let left = share * sum(finished.slice(first));
  let step = STEPS;
  while (step > first && left > 0) left -= finished[--step] as number;
  return step;
}

function isTelling(calm: Course, first: number): boolean {
  return sum(calm.finished.slice(startOfLast(1 / 4, calm, first))) > DOWN.deviations ** 2;
}

/** A backlog that drains is not down: it finishes at least as much as usual, and its waits get shorter. */
function staysDown(course: Course, calm: Course, first: number): boolean {
  const [middle, last] = [1 / 2, 1 / 4].map((share) => startOfLast(share, calm, first)) as [number, number];
  const [finished, usual] = [course, calm].map((each) => sum(each.finished.slice(last))) as [number, number];
  if (usual - finished > Math.max(DOWN.share * usual, DOWN.deviations * Math.sqrt(usual))) return true;
  const delay = (from: number, to: number): number =>
    meanLatency(course, from, to) - meanLatency(calm, from, to);
  const late = delay(last, STEPS);
  return late > 2 * meanLatency(calm, last, STEPS) && late > 1.1 * delay(middle, last);
}

function stepsToRecover(course: Course, calm: Course, first: number): number {
  function isNormal(from: number, to: number): boolean {
    const [jobs, usualJobs] = [course, calm].map((each) => sum(each.arrived.slice(from, to))) as [
      number,
      number,
    ];
    const lost = jobs - sum(course.served.slice(from, to));
    const usuallyLost = usualJobs - sum(calm.served.slice(from, to));
    // Users who are still waiting send nothing new.
    if (usualJobs - jobs > Math.max(usualJobs / 2, 2 * Math.sqrt(usualJobs))) return false;
    if (lost - usuallyLost > NORMAL.points * jobs + 2 * Math.sqrt(usuallyLost)) return false;
    return !(meanLatency(course, from, to) > NORMAL.slower * meanLatency(calm, from, to));
  }
  for (let step = first; step + QUIET_STEPS <= STEPS; step++)
    if (isNormal(step, step + 1) && isNormal(step, step + QUIET_STEPS)) return step - first;
  return Number.POSITIVE_INFINITY;
}

/** It is NaN if no job of those steps was served. */
function meanLatency({ latencyMs, served }: Course, from: number, to: number): number {
  return sum(latencyMs.slice(from, to)) / sum(served.slice(from, to));
}
