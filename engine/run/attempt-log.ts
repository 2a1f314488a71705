// Joins the client's view of each attempt to the provider's, and hands on the rows of attempts.csv in
// the order they were sent, as soon as they are final, so that a long run is never held in memory.

import type { Wait } from '../../lib/client/call.ts';
import { causeOf, nameCause, type Outcome } from '../../lib/client/outcome.ts';
import type { Fields } from '../../lib/results/tables.ts';
import type { Clock } from '../../lib/time/clock.ts';
import type { Ending, Item } from '../../lib/work/item.ts';
import type { Exchange } from '../../mock-provider/exchange.ts';
import type { StepScript } from './step-script.ts';
import { roundMs } from './tally.ts';

export type AttemptFields = Omit<Fields<'attempts'>, 'run'>;
type Waits = Pick<
  AttemptFields,
  'layer' | 'wait_ms' | 'backoff_ms' | 'retry_after_ms' | 'gate_wait_ms' | 'limiter_wait_ms'
>;

/** What the log needs of a job. */
interface LoggedJob extends Item {
  readonly scripts: StepScript[];
  readonly step: number;
  jobLog: JobLog | undefined;
}

interface Attempt {
  jobLog: JobLog;
  step: number;
  sentAt: number;
  waits: Waits;
  /** More than one where a wrapped client retries by itself. */
  exchanges: Exchange[];
  chunks: number;
  firstTextAt?: number;
  lastTextAt?: number;
  endedAt?: number;
  outcome?: Outcome['kind'];
  cause?: string;
}

export interface JobLog {
  job: LoggedJob;
  rows: number;
  nextWaits: Waits;
  latest?: Attempt;
  state?: Ending['state'];
}

export class AttemptLog {
  /** The attempts not yet handed on: all of them in order, and those of each script. */
  private attempts: Attempt[] = [];
  private next = 0;
  private readonly byScript = new Map<unknown, Attempt[]>();

  constructor(
    private readonly clock: Clock,
    private readonly onRow: (row: AttemptFields) => void,
  ) {}

  waited(job: LoggedJob, wait: Wait): void {
    const { nextWaits } = this.logOf(job);
    if (wait.reason !== 'retry') {
      nextWaits[`${wait.reason}_wait_ms`] = roundMs(wait.ms);
      return;
    }
    nextWaits.layer = wait.layer;
    nextWaits.wait_ms = roundMs(wait.ms);
    nextWaits.backoff_ms = roundMs(wait.backoffMs);
    nextWaits.retry_after_ms = roundMs(wait.retryAfterMs);
  }

  sent(job: LoggedJob): void {
    const jobLog = this.logOf(job);
    const attempt = {
      jobLog,
      step: job.step,
      sentAt: this.clock.now(),
      waits: jobLog.nextWaits,
      exchanges: [],
      chunks: 0,
    };
    jobLog.nextWaits = {};
    jobLog.latest = attempt;
    this.attempts.push(attempt);
    const script = job.scripts[job.step];
    const siblings = this.byScript.get(script);
    if (siblings) siblings.push(attempt);
    else this.byScript.set(script, [attempt]);
    this.flush(false);
  }

  /** A request belongs to the oldest attempt that has none yet, or else to the newest. */
  received(exchange: Exchange): void {
    const candidates = this.byScript.get(exchange.script) ?? [];
    let index = candidates.length - 1;
    while (candidates[index - 1]?.exchanges.length === 0) index--;
    candidates[index]?.exchanges.push(exchange);
  }

  text(job: LoggedJob, chunks: number, at: number): void {
    const attempt = this.logOf(job).latest as Attempt;
    attempt.chunks += chunks;
    attempt.firstTextAt ??= at;
    attempt.lastTextAt = at;
  }

  ended(job: LoggedJob, outcome: Outcome): void {
    const attempt = this.logOf(job).latest as Attempt;
    const cause = causeOf(outcome);
    attempt.endedAt = this.clock.now();
    attempt.outcome = outcome.kind;
    attempt.cause = cause && nameCause(cause);
  }

  jobEnded(job: LoggedJob, ending: Ending): void {
    this.logOf(job).state = ending.state;
  }

  /** With `all`, at the end of the run, also what is still open. */
  flush(all: boolean): void {
    for (
      let attempt = this.attempts[this.next];
      attempt && (all || isFinal(attempt));
      attempt = this.attempts[++this.next]
    ) {
      const script = attempt.jobLog.job.scripts[attempt.step];
      const siblings = this.byScript.get(script) as Attempt[];
      if (siblings.length === 1) this.byScript.delete(script);
      else siblings.shift();
      for (const row of rowsOf(attempt)) this.onRow(row);
    }
    if (this.next * 2 <= this.attempts.length) return;
    this.attempts = this.attempts.slice(this.next);
    this.next = 0;
  }

  private logOf(job: LoggedJob): JobLog {
    job.jobLog ??= { job, rows: 0, nextWaits: {} };
    return job.jobLog;
  }
}

function isFinal(attempt: Attempt): boolean {
  const { jobLog, exchanges } = attempt;
  const isFollowed = jobLog.latest !== attempt || jobLog.state !== undefined;
  return attempt.endedAt !== undefined && isFollowed && exchanges.length > 0 && exchanges.every(isOver);
}

function isOver({ closedAt, generation }: Exchange): boolean {
  return closedAt !== undefined && (!generation || !!generation.outcome);
}

function rowsOf(attempt: Attempt): AttemptFields[] {
  const { jobLog, step } = attempt;
  const { job } = jobLog;
  const script = job.scripts[step] as StepScript;
  const exchanges = attempt.exchanges.length > 0 ? attempt.exchanges : [undefined];
  return exchanges.map((exchange, index) => {
    const generation = exchange?.generation;
    const row: AttemptFields = {
      job: job.id,
      class: job.className || undefined,
      step: job.steps[step]?.name || undefined,
      attempt: ++jobLog.rows,
      arrived_ms: roundMs(job.acceptedAt) as number,
      sent_ms: roundMs(index === 0 ? attempt.sentAt : exchange?.arrivedAt) as number,
      ended_ms: roundMs(exchange?.closedAt),
      status: exchange?.status,
      input_tokens: script.inputTokens,
      output_tokens: script.outputTokens,
      generation_start_ms: roundMs(generation?.schedule.startedAt),
      generation_end_ms: roundMs(generation?.outcome?.at),
      billed_tokens:
        generation &&
        (exchange.replayed ? 0 : generation.schedule.inputTokens + (generation.outcome?.tokens ?? 0)),
      replayed: generation && exchange.replayed,
      ...(index === 0 && attempt.waits),
    };
    if (index < exchanges.length - 1) return Object.assign(row, { outcome: 'retried-inside' });
    row.ended_ms = roundMs(attempt.endedAt);
    row.outcome = attempt.outcome;
    row.cause = attempt.cause;
    row.chunks = attempt.chunks;
    row.first_text_ms = roundMs(attempt.firstTextAt);
    row.last_text_ms = roundMs(attempt.lastTextAt);
    row.job_state = jobLog.latest === attempt ? jobLog.state : undefined;
    return row;
  });
}
