import { Sample } from '../search/sample.ts';
import type { Position } from './moves.ts';
import { meanLoss } from './objective.ts';
import type { Problem } from './problem.ts';

/** A candidate is the sample, on the search's own seed, of the settings at one position. */
export class Candidate extends Sample {
  constructor(
    private readonly problem: Problem,
    readonly position: Position,
    decidedBy?: number,
  ) {
    const values = problem.axes.map(({ path, values }, axis) => [path, values[position[axis] as number]]);
    super(problem, Object.fromEntries(values), problem.own.scenario.seed, decidedBy);
  }

  /** Gives the objective over the first `trials` trials, in a form in which less is better. */
  loss(trials = this.trials.length): number {
    return meanLoss(this.problem.objective, this, trials);
  }
}
