import { InputError } from '../../lib/input/errors.ts';
import type { RefusalReason } from '../../mock-provider/refusal.ts';
import { changesBetween, describeChange } from '../results/differences.ts';
import { METRIC_NAMES, type Metrics } from '../results/metrics.ts';
import { laterColumnsOf, type Row } from '../results/tables.ts';
import type { AttemptFields, TurnedAway } from '../run/attempt-log.ts';
import { type Recorder, runOnce } from '../run/run.ts';
import type { StageFactory } from '../run/stage.ts';
import { roundMs } from '../run/tally.ts';
import type { Cell } from '../scenario/plan.ts';

/** A run to replay: its cell, and the row that it gave. */
interface PastRun {
  cell: Cell;
  row: Row<'runs'>;
}

export interface Move {
  state: Parameters<NonNullable<Recorder['job']>>[1];
  at_ms: number;
  detail?: string;
  /** How many attempts the job had sent by then, which orders what happens in one instant. */
  after_attempts?: number;
}

export type ToldAttempt = AttemptFields & { refused_for?: RefusalReason };

export interface JobHistory {
  job: number;
  class?: string;
  arrived_ms: number;
  attempts: ToldAttempt[];
  turned_away?: TurnedAway[];
  /** Where the worker kept it. The last is how it ended. */
  moves: Move[];
  /** How the replay differs from the stored run. Empty if it matches. */
  differences: string[];
}

export async function historyOf(
  past: PastRun,
  makeStage: StageFactory,
  wanted: number | 'worst',
): Promise<JobHistory> {
  const { cell, row } = past;
  const history: JobHistory = {
    job: wanted === 'worst' ? await slowestJob(past, makeStage) : wanted,
    arrived_ms: 0,
    attempts: [],
    moves: [],
    differences: [],
  };
  let jobsSeen = 0;
  const { metrics } = await runOnce(cell, makeStage, row.run, {
    recorder: {
      attempt(attempt, refused_for) {
        if (attempt.job === history.job) history.attempts.push({ ...attempt, refused_for });
      },
      turnedAway(job, event) {
        if (job !== history.job) return;
        history.turned_away ??= [];
        history.turned_away.push(event);
      },
      job(job, state, at, detail) {
        jobsSeen = Math.max(jobsSeen, job.id);
        if (job.id !== history.job) return;
        history.class = job.className || undefined;
        history.arrived_ms = roundMs(job.acceptedAt) as number;
        history.moves.push({
          state,
          at_ms: roundMs(at) as number,
          detail,
          after_attempts: job.jobLog?.sent ?? 0,
        });
      },
    },
  });
  if (history.moves.length === 0) {
    const jobs = jobsSeen ? `its jobs are 1 to ${jobsSeen}` : 'none arrived';
    throw new InputError(`Run ${row.run} has no job ${history.job}: ${jobs}.`);
  }
  // An earlier release did not write every metric.
  const stored = METRIC_NAMES.filter(
    (name) => row[name] !== undefined || !laterColumnsOf('runs').includes(name),
  );
  const figuresOf = (run: Metrics): Metrics => Object.fromEntries(stored.map((name) => [name, run[name]]));
  history.differences = changesBetween(figuresOf(row), figuresOf(metrics)).map(describeChange);
  return history;
}

/** By the time from arrival to its end, whatever the end, after any warm-up. A replay of its own saves holding every attempt. */
async function slowestJob({ cell, row }: PastRun, makeStage: StageFactory): Promise<number> {
  let slowest = { job: 1, ms: -1 };
  await runOnce(cell, makeStage, row.run, {
    recorder: {
      attempt() {},
      job(job, _state, at) {
        if (job.acceptedAt < (cell.warmup ?? 0)) return;
        if (at - job.acceptedAt > slowest.ms) slowest = { job: job.id, ms: at - job.acceptedAt };
      },
    },
  });
  return slowest.job;
}
