// Counts what happens to the jobs.

import { causeOf, type Outcome } from '../../lib/client/outcome.ts';
import { Ledger } from '../../mock-provider/ledger.ts';
import type { Ending, Item } from '../envelope/item.ts';
import type { WorkClass } from '../scenario/classes.ts';
import type { Scenario } from '../scenario/schema.ts';
import { failureCount } from './failures.ts';
import type { StepScript } from './step-script.ts';

export class Counts {
  jobs = 0;
  completed = 0;
  degraded = 0;
  failed = 0;
  pending = 0;
  false_completions = 0;
  chunks = 0;
  truncated = 0;
  partial = 0;
  timeouts = 0;
  network_errors = 0;
  cancelled = 0;
  out_of_order = 0;
  alerts = 0;
  hedges = 0;
  failovers = 0;
  failed_refused = 0;
  failed_by_error = 0;
  failed_by_timeout = 0;
  failed_broken = 0;
  failed_shed = 0;
}

/** What the tally needs of a job. */
interface TalliedJob extends Item {
  readonly scripts: StepScript[];
  readonly firstTextAt: number | undefined;
  lastKind: Outcome['kind'] | undefined;
}

/** One class's share of a run. */
export class Tally {
  readonly counts = new Counts();
  readonly ledger = new Ledger();
  readonly latencies: number[] = [];
  readonly firstVisible: number[] = [];
  readonly answers = new Set<string>();
  usefulTokens = 0;
  repeatedSteps = 0;
  /** The jobs that truly completed within the objective. */
  good = 0;
  firstArrivalAt = Number.POSITIVE_INFINITY;
  lastEndAt = Number.NEGATIVE_INFINITY;
  /** When work first met trouble, and when anybody could first know. */
  troubleAt = Number.POSITIVE_INFINITY;
  noticedAt = Number.POSITIVE_INFINITY;
  private latestCompleted = 0;
  private readonly answerOfLength = new Map<number, string>();

  constructor(
    readonly workClass: WorkClass,
    readonly slo: Scenario['slo'],
  ) {}

  arrived(job: TalliedJob): void {
    this.counts.jobs++;
    this.firstArrivalAt = Math.min(this.firstArrivalAt, job.acceptedAt);
  }

  called(job: TalliedJob, script: StepScript, outcome: Outcome, now: number): void {
    job.lastKind = outcome.kind;
    if (outcome.kind === 'complete') this.noteAnswer(outcome.text);
    if (causeOf(outcome)) this.troubleAt = Math.min(this.troubleAt, now);
    else if (++script.successes > 1) this.repeatedSteps++;
  }

  ended(job: TalliedJob, ending: Ending, now: number): void {
    const { counts } = this;
    counts[ending.state]++;
    this.left(job, now);
    if (ending.state === 'failed') {
      const count = failureCount(ending);
      if (count) counts[count]++;
      if (job.lastKind === 'partial') counts.partial++;
      this.noticed(now);
      return;
    }
    for (const script of job.scripts) if (script.successes > 0) this.usefulTokens += script.deliveredTokens;
    if (ending.state === 'degraded') {
      if (ending.tag === 'max_tokens') counts.truncated++;
      else this.noticed(now);
      return;
    }
    this.latencies.push(now - job.acceptedAt);
    if (job.scripts.some((script) => !script.deliveredWhole)) counts.false_completions++;
    else if (this.slo && meets(this.slo, job, now)) this.good++;
    if (job.id < this.latestCompleted) counts.out_of_order++;
    this.latestCompleted = Math.max(this.latestCompleted, job.id);
  }

  /** The job has ended, or the run has stopped with it open. */
  left(job: TalliedJob, now: number): void {
    this.lastEndAt = now;
    if (job.firstTextAt !== undefined) this.firstVisible.push(job.firstTextAt - job.acceptedAt);
  }

  noticed(now: number): void {
    this.troubleAt = Math.min(this.troubleAt, now);
    this.noticedAt = Math.min(this.noticedAt, now);
  }

  /** Nearly every answer repeats the last one of its length, and comparing costs far less than hashing. */
  private noteAnswer(text: string): void {
    if (this.answerOfLength.get(text.length) === text) return;
    this.answerOfLength.set(text.length, text);
    this.answers.add(text);
  }
}

function meets({ latency, firstText }: NonNullable<Scenario['slo']>, job: TalliedJob, now: number): boolean {
  const within = (bound: number | undefined, at: number): boolean =>
    bound === undefined || (roundMs(at - job.acceptedAt) as number) <= bound;
  return within(latency, now) && within(firstText, job.firstTextAt ?? now);
}

/** To the microsecond; undefined if there is no such time. */
export function roundMs(ms: number | undefined): number | undefined {
  return ms !== undefined && Number.isFinite(ms) ? Math.round(ms * 1000) / 1000 : undefined;
}
