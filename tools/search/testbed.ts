import type { Point } from '../../engine/results/point.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import type { Constraint } from './constraints.ts';

/** This is all that it takes to run settings of one arm and judge them. */
export interface Testbed {
  /** This is the plan of the arm alone, at the file's own settings. */
  own: Plan;
  constraints: Constraint[];
  planWith(settings: Point): Promise<Plan>;
}
