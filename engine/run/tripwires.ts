// A search often needs only to know that a run breaks a bound, and the runs that collapse cost the most. So a
// cell may carry tripwires, which end its run as soon as enough jobs have gone wrong.

import type { Ending } from '../envelope/item.ts';
import type { Cell } from '../scenario/plan.ts';
import type { CourseSteps } from './course.ts';
import type { Job } from './job.ts';

/** It trips once more than `most` measured jobs have failed or, with `slowerThanMs`, have completed that late. */
export interface Tripwire {
  most: number;
  slowerThanMs?: number;
  /** Without a class, the jobs of every class count. */
  class?: string;
}

export type WiredCell = Cell & { tripwires?: Tripwire[]; course?: CourseSteps };

export class Tripwires {
  private readonly counts: number[];

  constructor(private readonly wires: Tripwire[]) {
    this.counts = wires.map(() => 0);
  }

  /** Counts a job that has ended, and says whether that trips a wire. */
  trip({ tally, scripts, acceptedAt }: Job, { state }: Ending, now: number): boolean {
    if (scripts[0]?.isWarmup) return false;
    return this.wires.some(({ most, slowerThanMs, class: name }, index) => {
      const isCounted =
        slowerThanMs === undefined
          ? state === 'failed'
          : state === 'completed' && now - acceptedAt > slowerThanMs;
      if (!isCounted || (name !== undefined && name !== tally.workClass.name)) return false;
      return ++(this.counts[index] as number) > most;
    });
  }
}
