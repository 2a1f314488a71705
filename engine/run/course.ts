// A run's metrics do not say when things went wrong, or whether they came right again. So a cell may ask for
// its run's course, which counts the jobs in equal steps of time.

import type { Ending } from '../envelope/item.ts';

export interface CourseSteps {
  stepMs: number;
  steps: number;
}

/** Each list has one entry for each step. A job is served if it completes, or is cut only by `maxTokens`. */
export interface Course {
  arrived: number[];
  /** This many of the jobs that arrived in the step were served, and `latencyMs` is the sum of their times. */
  served: number[];
  latencyMs: number[];
  /** This many jobs were served within the step, whenever they had arrived. */
  finished: number[];
}

export class CourseLog {
  readonly course: Course;

  constructor(private readonly grid: CourseSteps) {
    const zeros = (): number[] => new Array(grid.steps).fill(0);
    this.course = { arrived: zeros(), served: zeros(), latencyMs: zeros(), finished: zeros() };
  }

  arrived(at: number): void {
    this.add('arrived', at, 1);
  }

  ended(arrivedAt: number, ending: Ending, now: number): void {
    if (ending.state === 'failed' || (ending.state === 'degraded' && ending.tag !== 'max_tokens')) return;
    this.add('served', arrivedAt, 1);
    this.add('latencyMs', arrivedAt, Math.round(now - arrivedAt));
    this.add('finished', now, 1);
  }

  private add(list: keyof Course, at: number, amount: number): void {
    const step = Math.floor(at / this.grid.stepMs);
    if (step < this.grid.steps) (this.course[list][step] as number) += amount;
  }
}
