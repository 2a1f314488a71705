// What the figures need of one arm's run in the attempts table. The table is read once and binned on the way,
// so that a million attempts make no larger a figure than a thousand.

import { isAt, type Point } from '../../../engine/results/point.ts';
import { queueSpan } from '../../../engine/results/queue-span.ts';
import type { Row } from '../../../engine/results/tables.ts';
import { InputError } from '../../../lib/input/errors.ts';
import type { StyledArm } from './arms.ts';
import { Bins, Occupancy } from './bins.ts';
import type { Experiment } from './experiment.ts';

export type AttemptRow = Row<'attempts'>;

export const RETRY_WINDOW_MS = 50;
const MOST_JOBS_KEPT = 100;
const MOST_ATTEMPTS_KEPT = 5000;

export class DrawnRun {
  /** Whether `jobs` has every attempt of the run. */
  isWhole = true;
  /** The attempts of the first jobs of each class, by job. */
  readonly jobs = new Map<number, AttemptRow[]>();
  run: number | undefined;
  /** A job that its own client turned away has no attempt. */
  jobsSent = 0;
  endMs = 0;
  lastArrivalMs = 0;
  readonly latencies: number[] = [];
  /** By the 50 ms window in which the client sent them. */
  readonly retries = new Map<number, number>();
  readonly generations = new Occupancy();
  /** Requests in the provider's queue: while their client still waits, and after it has left. */
  readonly queued = new Occupancy();
  readonly abandoned = new Occupancy();
  readonly requests = { fresh: new Bins(), offered: new Bins(), useful: new Bins() };
  readonly tokens = { fresh: new Bins(), offered: new Bins(), useful: new Bins() };
  private readonly jobsOfClass = new Map<string | undefined, number>();
  /** The steps that each open job has tried. The first attempt at another is no retry. */
  private readonly openSteps = new Map<number, Set<string>>();
  /** Whether the last row's client followed it with a different call, which is the next row. */
  private isContinued = false;
  private kept = 0;

  constructor(
    readonly arm: StyledArm,
    private readonly runs: Row<'runs'>[],
  ) {}

  /** Its row of runs.csv. */
  get metrics(): Row<'runs'> {
    return this.runs.find(({ run }) => run === this.run) ?? (this.runs[0] as Row<'runs'>);
  }

  add(attempt: AttemptRow): void {
    const { sent_ms: sent, ended_ms: ended = sent, generation_start_ms: started } = attempt;
    const { generation_end_ms: generated = ended } = attempt;
    this.run = attempt.run;
    if (attempt.attempt === 1) this.jobsSent++;
    this.endMs = Math.max(this.endMs, ended, generated);
    this.lastArrivalMs = Math.max(this.lastArrivalMs, attempt.arrived_ms);
    if (attempt.job_state === 'completed') this.latencies.push(ended - attempt.arrived_ms);
    if (started !== undefined && !attempt.replayed) this.generations.add(started, generated);
    if (!attempt.replayed) this.addQueueing(attempt);

    this.count(attempt, 'offered', sent);
    if (isAnswered(attempt)) this.count(attempt, 'useful', ended);
    // A hedged copy is neither new work nor a retry.
    const isCopy = attempt.reason === 'hedge';
    const tried = this.openSteps.get(attempt.job);
    const isNew = this.isContinued || (attempt.step !== undefined && !tried?.has(attempt.step));
    this.isContinued = attempt.outcome === 'continued-inside';
    if (attempt.attempt === 1) this.count(attempt, 'fresh', attempt.arrived_ms);
    else if (!isCopy && isNew) this.count(attempt, 'fresh', sent);
    else if (!isCopy) {
      const window = Math.floor(sent / RETRY_WINDOW_MS);
      this.retries.set(window, (this.retries.get(window) ?? 0) + 1);
    }
    if (attempt.job_state) this.openSteps.delete(attempt.job);
    else if (attempt.step && !isCopy)
      this.openSteps.set(attempt.job, (tried ?? new Set<string>()).add(attempt.step));
    this.keep(attempt);
  }

  private addQueueing(attempt: AttemptRow): void {
    const span = queueSpan(attempt);
    if (!span) return;
    const { from, to } = span;
    const leftAt = Math.max(from, Math.min(to, attempt.ended_ms ?? to));
    this.endMs = Math.max(this.endMs, to);
    this.queued.add(from, leftAt);
    // Times are rounded, so one that left with its client can seem to have stayed a moment longer.
    if (to - leftAt > 1) this.abandoned.add(leftAt, to);
  }

  private count(attempt: AttemptRow, kind: keyof typeof this.requests, at: number): void {
    this.requests[kind].add(at);
    this.tokens[kind].add(at, attempt.input_tokens + attempt.output_tokens);
  }

  private keep(attempt: AttemptRow): void {
    const jobsSoFar = this.jobsOfClass.get(attempt.class) ?? 0;
    const ofJob = this.jobs.get(attempt.job);
    if (this.kept >= MOST_ATTEMPTS_KEPT || (!ofJob && jobsSoFar >= MOST_JOBS_KEPT)) {
      this.isWhole = false;
      return;
    }
    this.kept++;
    if (ofJob) ofJob.push(attempt);
    else {
      this.jobs.set(attempt.job, [attempt]);
      this.jobsOfClass.set(attempt.class, jobsSoFar + 1);
    }
  }
}

/** The client got an answer that ended as the provider meant it to. */
export function isAnswered({ outcome }: AttemptRow): boolean {
  return outcome === 'complete' || outcome === 'truncated';
}

/** One for each arm, on the experiment's main clock. */
export async function readDrawnRuns(
  experiment: Experiment,
  point: Point,
  arms: StyledArm[],
): Promise<DrawnRun[]> {
  const { recorded, mainClock } = experiment;
  const drawn = new Map(arms.map((arm) => [arm.name, new DrawnRun(arm, experiment.runsOf(point, arm))]));
  await recorded.scan('attempts', (attempt) => {
    if (attempt.clock === mainClock && isAt(attempt.point, point)) drawn.get(attempt.arm)?.add(attempt);
  });
  for (const { arm, run, metrics } of drawn.values()) {
    if (run !== undefined || !metrics.requests) continue;
    throw new InputError(
      `${recorded.nameOf('attempts')} is damaged: it has no attempts of the arm "${arm.name}".`,
    );
  }
  return [...drawn.values()];
}
