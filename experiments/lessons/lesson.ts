// A lesson answers a built-in experiment's question in its own terms, with figures that are read from the runs.
// The Arabic of every lesson was written by a language model.

import type { Metric } from '../../engine/results/metrics.ts';

/** Which runs of an arm to read. */
interface Where {
  /** A value for each swept path, in the sweep's order and with times in ms. Default: the first point. */
  at?: number[];
  class?: string;
}

export interface LessonFigure extends Where {
  arm: string;
  /** Gives the median of a metric. Without one, it gives the share of all the runs' jobs that were not completed. */
  metric?: Metric;
}

export interface Lesson<Name extends string = string> {
  figures: Record<Name, LessonFigure>;
  /** What the words take for granted. Where other runs belie it, as with another seed, the lesson is not told. */
  holds(figures: Record<Name, number>): boolean;
  /** A headline that fits one line of a list, and then the rest. `{name}` stands for a figure. */
  en: [string, string];
  ar: [string, string];
}

/** Ties the names in `holds` to those of `figures`. */
export function lesson<Name extends string>(own: Lesson<Name>): Lesson {
  return own;
}

export function median(arm: string, metric: Metric, where?: Where): LessonFigure {
  return { arm, metric, ...where };
}

export function totalTime(arm: string, where?: Where): LessonFigure {
  return median(arm, 'wall_ms', where);
}

export function notCompleted(arm: string, where?: Where): LessonFigure {
  return { arm, ...where };
}
