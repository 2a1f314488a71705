// Joins the client's view of each attempt to the provider's, and hands on the rows of attempts.csv in
// the order they were sent, as soon as they are final, so that a long run is never held in memory.

import type { Attempt, AttemptObserver, Wait } from '../../lib/client/call.ts';
import { causeOf, nameCause, type Outcome } from '../../lib/client/outcome.ts';
import type { Clock } from '../../lib/time/clock.ts';
import type { Exchange } from '../../mock-provider/exchange.ts';
import type { RefusalReason } from '../../mock-provider/refusal.ts';
import type { Ending, Item, Step } from '../envelope/item.ts';
import type { Fields } from '../results/tables.ts';
import type { StepScript } from './step-script.ts';
import { roundMs } from './tally.ts';

export type AttemptFields = Omit<Fields<'attempts'>, 'run'>;
type Waits = Pick<
  AttemptFields,
  | 'layer'
  | 'wait_ms'
  | 'backoff_ms'
  | 'retry_after_ms'
  | 'gate_wait_ms'
  | 'limiter_wait_ms'
  | 'cooldown_wait_ms'
>;

/** An attempt that one of the client's own policies refused to send. */
export interface TurnedAway {
  by: 'breaker' | 'limiter';
  provider?: string;
  at_ms: number;
  /** How many attempts the job had sent by then. */
  after_attempts: number;
}

export interface AttemptRecorder {
  attempt(row: AttemptFields, refusedFor?: RefusalReason): void;
  turnedAway?(job: number, event: TurnedAway): void;
}

/** What the log needs of a job. */
interface LoggedJob extends Item, Required<AttemptObserver> {
  readonly scripts: StepScript[];
  readonly step: number;
  jobLog: JobLog | undefined;
}

interface LoggedAttempt extends Pick<Attempt, 'provider' | 'reason'> {
  jobLog: JobLog;
  step: number;
  sentAt: number;
  waits: Waits;
  /** More than one where a wrapped client retries by itself. */
  requests: { exchange: Exchange; provider: string }[];
  chunks: number;
  firstTextAt?: number;
  lastTextAt?: number;
  endedAt?: number;
  outcome?: Outcome['kind'];
  cause?: string;
}

export interface JobLog {
  job: LoggedJob;
  sent: number;
  rows: number;
  /** Those of the call, and of its hedge. */
  nextWaits: [Waits, Waits];
  latest?: LoggedAttempt;
  state?: Ending['state'];
}

/** One call of a parallel step, which has its own waits. */
export interface LoggedBranch extends Pick<JobLog, 'nextWaits'> {
  readonly step: number;
}

export class AttemptLog {
  /** The attempts not yet handed on: all of them in order, and those of each script. */
  private attempts: LoggedAttempt[] = [];
  private next = 0;
  private readonly byScript = new Map<unknown, LoggedAttempt[]>();

  constructor(
    private readonly clock: Clock,
    private readonly recorder: AttemptRecorder,
    /** Our own client sends every attempt, but somebody else's may fail one without sending anything. */
    private readonly isOwnClient: boolean,
  ) {}

  waited(job: LoggedJob, wait: Wait, isCopy: boolean, branch?: LoggedBranch): void {
    const nextWaits = (branch ?? this.logOf(job)).nextWaits[isCopy ? 1 : 0];
    if (wait.reason !== 'retry') {
      nextWaits[`${wait.reason}_wait_ms`] = roundMs(wait.ms);
      return;
    }
    nextWaits.layer = wait.layer;
    nextWaits.wait_ms = roundMs(wait.ms);
    nextWaits.backoff_ms = roundMs(wait.backoffMs);
    nextWaits.retry_after_ms = roundMs(wait.retryAfterMs);
  }

  turnedAway(job: LoggedJob, by: TurnedAway['by'], provider: string | undefined): void {
    this.recorder.turnedAway?.(job.id, {
      by,
      provider: provider || undefined,
      at_ms: roundMs(this.clock.now()) as number,
      after_attempts: this.logOf(job).sent,
    });
  }

  /** Gives the attempt's own observer, since a hedged call has two attempts open at once. */
  sent(job: LoggedJob, { provider, reason, isCopy }: Attempt, branch?: LoggedBranch): AttemptObserver {
    const jobLog = this.logOf(job);
    const { step } = branch ?? job;
    const { nextWaits } = branch ?? jobLog;
    const copy = isCopy ? 1 : 0;
    const attempt: LoggedAttempt = {
      jobLog,
      step,
      provider,
      reason,
      sentAt: this.clock.now(),
      waits: nextWaits[copy],
      requests: [],
      chunks: 0,
    };
    nextWaits[copy] = {};
    jobLog.sent++;
    jobLog.latest = attempt;
    this.attempts.push(attempt);
    const script = job.scripts[step];
    const siblings = this.byScript.get(script);
    if (siblings) siblings.push(attempt);
    else this.byScript.set(script, [attempt]);
    this.flush(false);
    return {
      text(text, chunks, at) {
        job.text(text, chunks, at);
        attempt.chunks += chunks;
        attempt.firstTextAt ??= at;
        attempt.lastTextAt = at;
      },
      ended: (outcome) => {
        job.ended(outcome);
        const cause = causeOf(outcome);
        attempt.endedAt = this.clock.now();
        attempt.outcome = outcome.kind;
        attempt.cause = cause && nameCause(cause);
        // The job's end is put down to the copy that decided it, even if that one was sent first.
        if (cause?.type !== 'cancelled') jobLog.latest = attempt;
      },
    };
  }

  /**
   * A request belongs to the oldest attempt at its provider that has none yet, or else to the newest. A wrapped
   * client may call a provider of its own choice, and the request then belongs to the newest of all.
   */
  received(exchange: Exchange, provider: string): void {
    const all = this.byScript.get(exchange.script) ?? [];
    let owner: LoggedAttempt | undefined;
    for (let index = all.length - 1; index >= 0; index--) {
      const attempt = all[index] as LoggedAttempt;
      if (attempt.provider !== provider) continue;
      if (owner && attempt.requests.length > 0) break;
      owner = attempt;
    }
    (owner ?? all.at(-1))?.requests.push({ exchange, provider });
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
      const siblings = this.byScript.get(script) as LoggedAttempt[];
      if (siblings.length === 1) this.byScript.delete(script);
      else siblings.shift();
      for (const [index, row] of rowsOf(attempt, this.isOwnClient).entries())
        this.recorder.attempt(row, attempt.requests[index]?.exchange.refusedFor);
    }
    if (this.next * 2 <= this.attempts.length) return;
    this.attempts = this.attempts.slice(this.next);
    this.next = 0;
  }

  private logOf(job: LoggedJob): JobLog {
    job.jobLog ??= { job, sent: 0, rows: 0, nextWaits: [{}, {}] };
    return job.jobLog;
  }
}

function isFinal(attempt: LoggedAttempt): boolean {
  const { jobLog, requests } = attempt;
  const isFollowed = jobLog.latest !== attempt || jobLog.state !== undefined;
  return (
    attempt.endedAt !== undefined &&
    isFollowed &&
    requests.length > 0 &&
    requests.every(({ exchange }) => isOver(exchange))
  );
}

function isOver({ closedAt, isWaiting, generation }: Exchange): boolean {
  return closedAt !== undefined && !isWaiting && (!generation || !!generation.outcome);
}

/** Why a wrapped client sent a further request, as far as the provider can tell. Its next turn has no reason. */
function reasonInside(exchange: Exchange | undefined, hasMoved: boolean): Attempt['reason'] | undefined {
  if (hasMoved) return 'failover';
  return exchange?.isRetry ? 'retry' : undefined;
}

function rowsOf(attempt: LoggedAttempt, isSurelySent: boolean): AttemptFields[] {
  const { jobLog, step } = attempt;
  const { job } = jobLog;
  const script = job.scripts[step] as StepScript;
  const { name, branch } = job.steps[step] as Step;
  const unreceived = { exchange: undefined, provider: isSurelySent ? attempt.provider : undefined };
  const requests = attempt.requests.length > 0 ? attempt.requests : [unreceived];
  const reasonAt = (index: number): Attempt['reason'] | undefined =>
    index === 0
      ? attempt.reason
      : reasonInside(requests[index]?.exchange, requests[index]?.provider !== requests[index - 1]?.provider);
  return requests.map(({ exchange, provider }, index) => {
    const generation = exchange?.generation;
    const row: AttemptFields = {
      job: job.id,
      class: job.className || undefined,
      step: branch ? `${name}#${branch}` : name || undefined,
      attempt: ++jobLog.rows,
      arrived_ms: roundMs(job.acceptedAt) as number,
      sent_ms: roundMs(index === 0 ? attempt.sentAt : exchange?.arrivedAt) as number,
      ended_ms: roundMs(exchange?.closedAt),
      status: exchange?.status,
      input_tokens: generation?.schedule.inputTokens ?? script.inputTokens,
      output_tokens: script.outputTokens,
      generation_start_ms: roundMs(generation?.schedule.startedAt),
      generation_end_ms: roundMs(generation?.outcome?.at),
      billed_tokens:
        generation &&
        (exchange.replayed ? 0 : generation.schedule.inputTokens + (generation.outcome?.tokens ?? 0)),
      replayed: generation && exchange.replayed,
      provider: provider || undefined,
      reason: reasonAt(index),
      queue_wait_ms: roundMs(exchange?.queuedMs),
      ...(index === 0 && attempt.waits),
    };
    if (index < requests.length - 1)
      return Object.assign(row, { outcome: reasonAt(index + 1) ? 'retried-inside' : 'continued-inside' });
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
