// Makes the runs that samples ask for, and counts them. Runs are granted in the order of asking, before any
// is made, so a search goes the same way on any number of threads.

import type { Executor } from '../../engine/executor.ts';
import type { WiredCell } from '../../engine/run/tripwires.ts';
import { expectedJobs } from '../../engine/scenario/classes.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import { tripwiresFor } from './early-end.ts';
import type { Sample } from './sample.ts';
import type { Testbed } from './testbed.ts';

const USUAL_TRIALS = { least: 150, most: 4000 };
/** With fewer trials, none would be left to confirm a winner with. */
export const FEWEST_TRIALS = 20;

/** A trial is one run of every cell. */
export function jobsPerTrial({ cells }: Plan): number {
  return cells.flatMap(({ classes }) => classes).reduce((sum, each) => sum + expectedJobs(each), 0);
}

/** Gives the runs that simulate about `jobsInAll` jobs. A budget in seconds would give each machine its own answer. */
export function usualBudget(plan: Plan, jobsInAll: number): number {
  const jobs = jobsPerTrial(plan);
  const trials = Math.min(USUAL_TRIALS.most, Math.max(USUAL_TRIALS.least, Math.floor(jobsInAll / jobs)));
  return trials * plan.cells.length;
}

export class Budget {
  /** The budget is counted in trials, each of which is one run at every sweep point. */
  readonly total: number;
  spent = 0;

  constructor(
    private readonly testbed: Testbed,
    private readonly execute: Executor,
    runs: number,
  ) {
    this.total = Math.floor(runs / testbed.own.cells.length);
  }

  get left(): number {
    return this.total - this.spent;
  }

  /**
   * Runs each sample up to `trials`, unless total spending would pass `limit`. Returns those that got there,
   * or that need no more runs because one has tripped.
   */
  async extend<Each extends Sample>(samples: Each[], trials: number, limit = this.total): Promise<Each[]> {
    for (const sample of samples) await this.prepare(sample);
    const granted = samples.filter((sample) => {
      const cost = sample.hasTripped ? 0 : Math.max(0, trials - sample.trials.length);
      if (sample.setAside || (cost > 0 && this.spent + cost > limit)) return false;
      this.spent += cost;
      return true;
    });
    await Promise.all(granted.map((sample) => sample.hasTripped || this.run(sample, trials)));
    return granted.filter(({ setAside }) => !setAside);
  }

  private async prepare(sample: Sample): Promise<void> {
    if (sample.cells.length > 0 || sample.setAside) return;
    const { settings, seed, decidedBy } = sample;
    try {
      const { cells } = await this.testbed.planWith(settings);
      // The name tells one candidate's runs from another's, in an error and in the journal.
      const experiment = `${JSON.stringify(settings)} ${seed}${decidedBy ? ` of ${decidedBy}` : ''}`;
      sample.cells = cells.map((cell, index): WiredCell => {
        const bounds = this.testbed.constraints.filter((each) => each.cell === index);
        const tripwires = decidedBy ? tripwiresFor(bounds, cell, decidedBy) : undefined;
        return { ...cell, seed, experiment, tripwires };
      });
    } catch (error) {
      sample.setAside = inputErrorMessage(error);
    }
  }

  private async run(sample: Sample, trials: number): Promise<void> {
    const pending = [];
    for (let trial = sample.trials.length; trial < trials; trial++) {
      const run = sample.runs?.[trial] ?? trial + 1;
      pending.push(this.execute(sample.cells.map((cell) => ({ cell, clock: 'virtual', run }))));
    }
    // The lowest run's failure is reported, so that it does not matter which thread fails first.
    for (const outcome of await Promise.allSettled(pending)) {
      if (outcome.status === 'fulfilled') sample.trials.push(outcome.value);
      else
        sample.setAside ??= inputErrorMessage(outcome.reason).replace(`${sample.cells[0]?.experiment}, `, '');
    }
  }
}

/** Bad input only sets one candidate aside. Any other error, such as Ctrl-C or a full disk, ends the search. */
function inputErrorMessage(error: unknown): string {
  if (error instanceof InputError) return error.message;
  throw error;
}
