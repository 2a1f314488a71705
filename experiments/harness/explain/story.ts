import { InputError } from '../../../lib/input/errors.ts';
import { changesBetween, describeChange } from '../../../lib/results/differences.ts';
import { METRIC_NAMES, type Metrics } from '../../../lib/results/metrics.ts';
import type { AttemptFields } from '../run/attempt-log.ts';
import { type Recorder, runOnce } from '../run/run.ts';
import { roundMs } from '../run/tally.ts';
import type { StoredRun } from './choose.ts';

export interface Move {
  state: Parameters<NonNullable<Recorder['job']>>[1];
  at_ms: number;
  detail?: string;
}

export interface Story {
  job: number;
  class?: string;
  arrived_ms: number;
  attempts: AttemptFields[];
  /** Where the worker kept it. The last is how it ended. */
  moves: Move[];
  /** How the replay differs from the stored run. Empty if it matches. */
  differences: string[];
}

export async function storyOf(stored: StoredRun, wanted: number | 'worst'): Promise<Story> {
  const { cell, row } = stored;
  const story: Story = {
    job: wanted === 'worst' ? await slowestJob(stored) : wanted,
    arrived_ms: 0,
    attempts: [],
    moves: [],
    differences: [],
  };
  const { metrics } = await runOnce(cell, 'virtual', row.run, {
    recorder: {
      attempt(attempt) {
        if (attempt.job === story.job) story.attempts.push(attempt);
      },
      job(job, state, at, detail) {
        if (job.id !== story.job) return;
        story.class = job.className || undefined;
        story.arrived_ms = roundMs(job.acceptedAt) as number;
        story.moves.push({ state, at_ms: roundMs(at) as number, detail });
      },
    },
  });
  if (story.moves.length === 0) {
    const jobs = metrics.jobs ? `its jobs are 1 to ${metrics.jobs}` : 'none arrived';
    throw new InputError(`Run ${row.run} has no job ${story.job}: ${jobs}.`);
  }
  const figuresOf = (run: Metrics): Metrics =>
    Object.fromEntries(METRIC_NAMES.map((name) => [name, run[name]]));
  story.differences = changesBetween(figuresOf(row), figuresOf(metrics)).map(describeChange);
  return story;
}

/** By the time from arrival to its end, whatever the end. A replay of its own saves holding every attempt. */
async function slowestJob({ cell, row }: StoredRun): Promise<number> {
  let slowest = { job: 1, ms: -1 };
  await runOnce(cell, 'virtual', row.run, {
    recorder: {
      attempt() {},
      job(job, _state, at) {
        if (at - job.acceptedAt > slowest.ms) slowest = { job: job.id, ms: at - job.acceptedAt };
      },
    },
  });
  return slowest.job;
}
