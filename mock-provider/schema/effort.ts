import { InputError } from '../../lib/input/errors.ts';

const MOST_STEPS = 500_000;

/** Bounds the work on one schema, since a short one can ask for more than any memory holds. */
export class Effort {
  private left = MOST_STEPS;

  spend(steps = 1): void {
    this.left -= Math.max(1, steps);
    if (this.left < 0) throw new InputError('is too large, or asks for too large a value');
  }
}
