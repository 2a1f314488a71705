import type { Attempt, AttemptObserver, Observer, Wait } from '../../lib/client/call.ts';
import { causeOf, type Outcome } from '../../lib/client/outcome.ts';
import type { Random, Streams } from '../../lib/time/random.ts';
import type { Item, Step } from '../envelope/item.ts';
import type { AttemptLog, JobLog, LoggedBranch, TurnedAway } from './attempt-log.ts';
import type { StepScript } from './step-script.ts';
import type { Tally } from './tally.ts';

/** An item of work, which also observes its own calls for the tally and the attempt log. */
export class Job implements Item, Observer {
  firstTextAt: number | undefined;
  /** The step whose call is open, and how the last call ended. */
  step = 0;
  lastKind: Outcome['kind'] | undefined;
  /** The attempt log's notes. In a `WeakMap` they would slow every garbage collection. */
  jobLog: JobLog | undefined;
  private stream: Random | undefined;

  constructor(
    /** Counted from 1, in order of arrival. */
    readonly id: number,
    /** Keys its random draws. */
    readonly key: number,
    /** Who sent it, if it is a turn. */
    readonly user: number | undefined,
    readonly acceptedAt: number,
    readonly tally: Tally,
    readonly scripts: StepScript[],
    private readonly streams: Streams,
    private readonly log: AttemptLog | undefined,
  ) {}

  get className(): string {
    return this.tally.workClass.name;
  }

  get steps(): Step[] {
    return this.tally.workClass.steps;
  }

  get deadline(): number | undefined {
    return this.tally.workClass.deadline;
  }

  get knownDeadline(): number | undefined {
    return this.tally.workClass.knownDeadline;
  }

  /** The job's own stream for backoffs, made on first use because most jobs never need it. */
  random(): number {
    this.stream ??= this.streams.for(this.key).random();
    return this.stream();
  }

  /** A call starts, and gets its observer. A wait of the last call that led to no attempt is forgotten. */
  began(step: number): Observer {
    if (this.steps[step]?.branch) return new Branch(this, step);
    this.step = step;
    if (this.jobLog) this.jobLog.nextWaits = [{}, {}];
    return this;
  }

  sent(attempt: Attempt, branch?: LoggedBranch): AttemptObserver | undefined {
    const { reason } = attempt;
    const script = this.scripts[(branch ?? this).step];
    script?.expectAttempt();
    if (reason === 'hedge' || reason === 'failover') {
      this.tally.counts[`${reason}s`]++;
      script?.expectCopy();
    }
    return this.log?.sent(this, attempt, branch);
  }

  waited(wait: Wait, isCopy = false, branch?: LoggedBranch): void {
    this.log?.waited(this, wait, isCopy, branch);
  }

  turnedAway(by: TurnedAway['by'], provider?: string): void {
    this.log?.turnedAway(this, by, provider);
  }

  text(_text: string, chunks: number, at: number): void {
    this.firstTextAt ??= at;
    this.tally.counts.chunks += chunks;
  }

  ended(outcome: Outcome): void {
    const type = causeOf(outcome)?.type;
    if (type === 'timeout') this.tally.counts.timeouts++;
    if (type === 'network') this.tally.counts.network_errors++;
  }
}

/** Observes one call of a parallel step, since the job can follow only one call at a time. */
class Branch implements Observer, LoggedBranch {
  readonly nextWaits: JobLog['nextWaits'] = [{}, {}];

  constructor(
    private readonly job: Job,
    readonly step: number,
  ) {}

  sent(attempt: Attempt): AttemptObserver | undefined {
    return this.job.sent(attempt, this);
  }

  waited(wait: Wait, isCopy = false): void {
    this.job.waited(wait, isCopy, this);
  }

  turnedAway(by: TurnedAway['by'], provider?: string): void {
    this.job.turnedAway(by, provider);
  }

  text(text: string, chunks: number, at: number): void {
    this.job.text(text, chunks, at);
  }

  ended(outcome: Outcome): void {
    this.job.ended(outcome);
  }
}
