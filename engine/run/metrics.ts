// Turns a run's tallies into metrics. Requests and bills come from the providers' ledger, and `lost` from
// the arrivals: neither takes the word of the code under test.

import { quantileSorted } from 'simple-statistics';
import type { Ledger } from '../../mock-provider/ledger.ts';
import { routedProviders } from '../judge/load.ts';
import { tidy } from '../results/derived.ts';
import { errorRateOf, type Metrics } from '../results/metrics.ts';
import type { Cell } from '../scenario/plan.ts';
import { billOf } from './accounts.ts';
import { Counts, roundMs, type Tally } from './tally.ts';

export interface Circumstances {
  cell: Cell;
  stoppedAt: number;
  /** The horizon, if it came with jobs open or still to arrive. */
  cutAt: number | undefined;
}

/** The metrics of some classes together, given the ledger that covers them. */
export function metricsOf(
  tallies: Tally[],
  ledger: Ledger,
  { cell, stoppedAt, cutAt }: Circumstances,
): Metrics {
  const { arm, providers, slo } = cell;
  const sum = (of: (tally: Tally) => number): number =>
    tallies.reduce((total, tally) => total + of(tally), 0);
  const earliest = (of: (tally: Tally) => number): number => Math.min(...tallies.map(of));
  const counts = new Counts();
  for (const key of Object.keys(counts) as (keyof Counts)[]) counts[key] = sum((tally) => tally.counts[key]);
  const latency = percentiles(tallies.map((tally) => tally.latencies));
  const bill = billOf(ledger, providers);
  // To count a provider without a price as free would make every arm that calls it look cheap.
  if (routedProviders(cell).some(({ settings }) => !settings.price)) bill.cost = undefined;
  const hasEnvelope = arm.envelope ?? arm.envelopes;
  const policies = [arm, ...Object.values(arm.classes ?? {})];
  const lastEndAt = Math.max(...tallies.map((tally) => tally.lastEndAt));
  const noticedAt = Math.min(
    stoppedAt,
    earliest((tally) => tally.noticedAt),
  );
  const firstVisible = percentiles(tallies.map((tally) => tally.firstVisible));
  const lost = counts.jobs - counts.completed - counts.degraded - counts.failed - counts.pending;
  const whole = counts.completed - counts.false_completions;

  return {
    ...counts,
    ...repetitions(tallies),
    lost,
    ...bill,
    wasted_tokens: bill.billed_tokens - ledger.joblessTokens - sum((tally) => tally.usefulTokens),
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
    goodput: slo && counts.jobs > 0 ? sum((tally) => tally.good) / counts.jobs : undefined,
    cut_at_ms: roundMs(cutAt),
    hedges: policies.some(({ hedge }) => hedge) ? counts.hedges : undefined,
    failovers: policies.some(({ route }) => route) ? counts.failovers : undefined,
    cost_per_1000: bill.cost !== undefined && whole > 0 ? tidy((1000 * bill.cost) / whole) : undefined,
    queue_wait_ms: ledger.accepted > 0 ? roundMs(ledger.queuedMs / ledger.accepted) : undefined,
    abandoned_tokens: providers.some(({ settings }) => settings.queue ?? settings.batching)
      ? ledger.abandonedTokens
      : undefined,
  };
}

/** Nothing of the warm-up is measured, but the work that it leaves undone must not go unseen. */
export function warmupMetrics(tallies: Tally[]): Metrics {
  let [jobs, errors] = [0, 0];
  for (const { counts } of tallies) {
    jobs += counts.jobs;
    errors += counts.jobs - counts.completed - counts.degraded + counts.false_completions;
  }
  return { warmup_jobs: jobs, warmup_errors: errors };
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
