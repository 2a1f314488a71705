// Turns what happened to the jobs into metrics. Requests and bills come from the provider's ledger, and
// `lost` from the arrivals: neither takes the word of the code under test.

import { quantileSorted } from 'simple-statistics';
import { causeOf, type Outcome } from '../../lib/client/outcome.ts';
import { errorRateOf, type Metrics } from '../../lib/results/metrics.ts';
import type { Ending, Item } from '../../lib/work/item.ts';
import { Ledger } from '../../mock-provider/ledger.ts';
import type { ProviderSettings } from '../../mock-provider/settings.ts';
import type { WorkClass } from '../scenario/classes.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { StepScript } from './step-script.ts';

const NO_COUNTS = {
  jobs: 0,
  completed: 0,
  degraded: 0,
  failed: 0,
  pending: 0,
  false_completions: 0,
  chunks: 0,
  truncated: 0,
  partial: 0,
  timeouts: 0,
  network_errors: 0,
  cancelled: 0,
  out_of_order: 0,
  alerts: 0,
};

type Counts = typeof NO_COUNTS;

/** What the tally needs of a job. */
interface TalliedJob extends Item {
  readonly scripts: StepScript[];
  readonly firstTextAt: number | undefined;
  lastKind: Outcome['kind'] | undefined;
}

/** One class's share of a run. */
export class Tally {
  readonly counts: Counts = { ...NO_COUNTS };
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
      if (ending.cancelled) counts.cancelled++;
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

/** The provider's ledger, less what the jobs of the warm-up asked and were billed. */
export function afterWarmup(whole: Ledger, feed: Record<'tallies' | 'warmupTallies', Tally[]>): Ledger {
  const rest = new Ledger();
  for (const key of ['requests', 'rejected', 'billed', 'inputTokens', 'outputTokens'] as const)
    rest[key] = feed.warmupTallies.reduce((left, { ledger }) => left - ledger[key], whole[key]);
  rest.peakRetries = Math.max(...feed.tallies.map(({ ledger }) => ledger.peakRetries));
  return rest;
}

export interface Circumstances {
  price: ProviderSettings['price'];
  hasEnvelope: boolean;
  stoppedAt: number;
  /** The horizon, if it came with jobs open or still to arrive. */
  cutAt: number | undefined;
}

/** The metrics of some classes together, given the ledger that covers them. */
export function metricsOf(
  tallies: Tally[],
  ledger: Ledger,
  { price, hasEnvelope, stoppedAt, cutAt }: Circumstances,
): Metrics {
  const sum = (of: (tally: Tally) => number): number =>
    tallies.reduce((total, tally) => total + of(tally), 0);
  const earliest = (of: (tally: Tally) => number): number => Math.min(...tallies.map(of));
  const counts = { ...NO_COUNTS };
  for (const key of Object.keys(counts) as (keyof Counts)[]) counts[key] = sum((tally) => tally.counts[key]);
  const latency = percentiles(tallies.map((tally) => tally.latencies));
  const billedTokens = ledger.inputTokens + ledger.outputTokens;
  const lastEndAt = Math.max(...tallies.map((tally) => tally.lastEndAt));
  const noticedAt = Math.min(
    stoppedAt,
    earliest((tally) => tally.noticedAt),
  );
  const firstVisible = percentiles(tallies.map((tally) => tally.firstVisible));
  const lost = counts.jobs - counts.completed - counts.degraded - counts.failed - counts.pending;

  return {
    ...counts,
    ...repetitions(tallies),
    lost,
    requests: ledger.requests,
    rejected: ledger.rejected,
    billed: ledger.billed,
    billed_tokens: billedTokens,
    wasted_tokens: billedTokens - sum((tally) => tally.usefulTokens),
    cost:
      price &&
      Number(((ledger.inputTokens * price.input + ledger.outputTokens * price.output) / 1e6).toPrecision(12)),
    wall_ms: roundMs(
      (Number.isFinite(lastEndAt) ? lastEndAt : stoppedAt) - earliest((tally) => tally.firstArrivalAt),
    ),
    first_visible_ms: firstVisible(0.5),
    latency_p50_ms: latency(0.5),
    latency_p95_ms: latency(0.95),
    latency_p99_ms: latency(0.99),
    peak_retries_50ms: ledger.peakRetries,
    distinct_answers: new Set(tallies.flatMap((tally) => [...tally.answers])).size,
    alerts: hasEnvelope ? counts.alerts : undefined,
    unnoticed_ms: hasEnvelope ? roundMs(noticedAt - earliest((tally) => tally.troubleAt)) : undefined,
    error_rate: errorRateOf({ ...counts, lost }),
    first_visible_p95_ms: firstVisible(0.95),
    first_visible_p99_ms: firstVisible(0.99),
    goodput: tallies[0]?.slo && counts.jobs > 0 ? sum((tally) => tally.good) / counts.jobs : undefined,
    cut_at_ms: roundMs(cutAt),
  };
}

function repetitions(tallies: Tally[]): Metrics {
  let [mostRetries, early, steps, effects] = [0, 0, 0, 0];
  for (const { ledger, repeatedSteps } of tallies) {
    mostRetries = Math.max(mostRetries, ledger.mostRetries);
    early += ledger.earlyRetries;
    steps += repeatedSteps;
    effects += ledger.repeatedSideEffects;
  }
  const allSteps = tallies.map(({ workClass }) => workClass.steps);
  return {
    max_retries: mostRetries,
    early_retries: early,
    repeated_steps: allSteps.some(({ length }) => length > 1) ? steps : undefined,
    repeated_side_effects: allSteps.flat().some(({ sideEffect }) => sideEffect) ? effects : undefined,
  };
}

function percentiles(lists: number[][]): (share: number) => number | undefined {
  const sorted = new Float64Array(([] as number[]).concat(...lists)).sort();
  return (share) =>
    sorted.length === 0 ? undefined : roundMs(quantileSorted(sorted as unknown as number[], share));
}

/** To the microsecond; undefined if there is no such time. */
export function roundMs(ms: number | undefined): number | undefined {
  return ms !== undefined && Number.isFinite(ms) ? Math.round(ms * 1000) / 1000 : undefined;
}
