import type { Attempt, AttemptObserver, Observer, Wait } from '../../lib/client/call.ts';
import { causeOf, type Outcome } from '../../lib/client/outcome.ts';
import type { Random, Streams } from '../../lib/time/random.ts';
import type { Item, Step } from '../envelope/item.ts';
import type { AttemptLog, JobLog, TurnedAway } from './attempt-log.ts';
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

  /** A call starts. If the last one was stopped or refused after a wait, that wait led to no attempt. */
  began(step: number): void {
    this.step = step;
    if (this.jobLog) this.jobLog.nextWaits = [{}, {}];
  }

  sent(attempt: Attempt): AttemptObserver | undefined {
    const { reason } = attempt;
    if (reason === 'hedge' || reason === 'failover') {
      this.tally.counts[`${reason}s`]++;
      this.scripts[this.step]?.expectCopy();
    }
    return this.log?.sent(this, attempt);
  }

  waited(wait: Wait, isCopy = false): void {
    this.log?.waited(this, wait, isCopy);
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
