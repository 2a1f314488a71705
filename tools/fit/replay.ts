// Replays a log's jobs through the fitted provider and the log's own client, and holds the result against the log.

import { mean, sampleStandardDeviation, sum } from 'simple-statistics';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { CANCELLED, RATE_LIMITED, SUCCEEDED } from '../../runner/logs/status-codes.ts';
import { type FitVerdict, TARGET } from './check.ts';
import { type Clustering, type HitCount, inARow, markersFor } from './clustering.ts';
import { firstAttempt, jobsIn, lastAttempt } from './jobs.ts';
import type { Model } from './model.ts';
import { present } from './quantiles.ts';
import { simulate } from './simulate.ts';
import { replayProvider } from './stages.ts';

export interface Replayed {
  metric:
    | 'jobs_failed'
    | 'requests_failed'
    | 'requests'
    | 'refusals'
    | 'latency_mean_ms'
    | 'retry_fails'
    | Clustering;
  /** Only for one level of a benchmark. */
  users?: number;
  observed: number;
  /** Over all the runs. */
  simulated: number;
  verdict: FitVerdict;
}

export interface LogReplay {
  jobs: number;
  /** Only the stretch with the most trouble was replayed, since the log is long. */
  isStretch?: boolean;
  runs: number;
  comparisons: Replayed[];
  /** The stretch of the log, and its replays. */
  logs: { observed: LoggedRequest[]; simulated: LoggedRequest[][] };
}

const MAX_JOBS = 40_000;
const JOBS_IN_ALL_RUNS = 25_000;
const MAX_RUNS = 10;
/** Several figures are compared, so a gap must be this many standard errors wide to be a miss. */
const DEVIATIONS = 3;

/** With no `arm`, each request is sent once, as the log has it. */
export async function replay(
  requests: LoggedRequest[],
  model: Model,
  arm: object | undefined,
  seed: number,
): Promise<LogReplay> {
  // Retries that are sent as jobs of their own must not be counted as jobs that failed.
  const areJobs = !!arm || requests.every(({ attempt }) => attempt === 1);
  const all = arm ? requests : requests.map((request, job) => ({ ...request, job, attempt: 1 }));
  const jobs = worstStretch(jobsIn(all), model);
  const kept = new Set(jobs.map((job) => firstAttempt(job).job));
  const observed = all.filter(({ job }) => kept.has(job));
  const runs = Math.max(1, Math.min(MAX_RUNS, Math.floor(JOBS_IN_ALL_RUNS / jobs.length)));
  const simulated = await simulate({
    provider: replayProvider(model, observed[0]?.timeMs as number, observed.at(-1)?.timeMs as number),
    jobs: jobs.map((job) => ({ ...lastAttempt(job), timeMs: firstAttempt(job).timeMs })),
    arm,
    startMs: model.startMs,
    seed,
    runs,
  });
  return {
    isStretch: observed.length < all.length,
    jobs: jobs.length,
    runs,
    comparisons: compareLogs(observed, simulated, areJobs),
    logs: { observed, simulated },
  };
}

function worstStretch(jobs: LoggedRequest[][], { spells }: Model): LoggedRequest[][] {
  let [best, most] = [jobs, -1];
  for (let start = 0; jobs.length > MAX_JOBS && start < jobs.length; start += MAX_JOBS / 4) {
    const stretch = jobs.slice(Math.min(start, jobs.length - MAX_JOBS)).slice(0, MAX_JOBS);
    const [from = 0, until = 0] = [stretch[0]?.[0]?.timeMs, stretch.at(-1)?.[0]?.timeMs];
    const inSpells = spells.filter(({ fromMs, untilMs }) => fromMs >= from && untilMs <= until);
    const trouble =
      stretch.filter((job) => firstAttempt(job).status !== SUCCEEDED).length +
      jobs.length * sum(inSpells.map(({ share, rate }) => share * rate));
    if (trouble > most) [best, most] = [stretch, trouble];
  }
  return best;
}

function compareLogs(observed: LoggedRequest[], simulated: LoggedRequest[][], areJobs: boolean): Replayed[] {
  const [real, ...made] = [observed, ...simulated].map((requests) => ({
    requests,
    jobs: jobsIn(requests),
  })) as [Side, ...Side[]];
  const share = (metric: Replayed['metric'], points: 2 | 10, tally: (side: Side) => HitCount): Replayed[] =>
    compareShares(metric, points, tally(real), made.map(tally));
  const amount = (metric: Replayed['metric'], values: (side: Side) => number[], total: boolean): Replayed[] =>
    compareAmounts(metric, values(real), made.map(values), total);
  const isRetried = real.jobs.length < observed.length;
  const isRefused = observed.some(({ status }) => status === RATE_LIMITED);
  const perJob = (count: (job: LoggedRequest[]) => number) => (side: Side) => side.jobs.map(count);
  return [
    ...share(areJobs ? 'jobs_failed' : 'requests_failed', 2, ({ jobs }) =>
      failuresAmong(jobs.map(lastAttempt)),
    ),
    ...(isRetried
      ? amount(
          'requests',
          perJob((job) => job.length),
          true,
        )
      : []),
    ...(isRefused
      ? amount(
          'refusals',
          perJob((job) => job.filter(({ status }) => status === RATE_LIMITED).length),
          true,
        )
      : []),
    ...amount('latency_mean_ms', ({ requests }) => present(requests, ({ latencyMs }) => latencyMs), false),
    ...share('retry_fails', 10, ({ requests }) =>
      failuresAmong(requests.filter(({ attempt }) => attempt > 1)),
    ),
    ...markersFor(observed).flatMap(([metric, mark]) =>
      share(metric, 10, ({ requests }) => inARow(mark(requests))),
    ),
  ];
}

interface Side {
  requests: LoggedRequest[];
  jobs: LoggedRequest[][];
}

function failuresAmong(requests: LoggedRequest[]): HitCount {
  const ended = requests.filter(({ status }) => status !== CANCELLED);
  return { hits: ended.filter(({ status }) => status !== SUCCEEDED).length, of: ended.length };
}

function compareShares(
  metric: Replayed['metric'],
  points: 2 | 10,
  real: HitCount,
  made: HitCount[],
): Replayed[] {
  if (real.of === 0) return [];
  const [hits, of] = [sum(made.map((each) => each.hits)), sum(made.map((each) => each.of))];
  const [observed, simulated] = [real.hits / real.of, of > 0 ? hits / of : 0];
  // The arcsine gives a share the same error however near 0 or 1 it is.
  const angle = (value: number): number => 2 * Math.asin(Math.sqrt(value));
  const runs = made.filter((each) => each.of > 0).map((each) => angle(each.hits / each.of));
  const error = Math.max(Math.sqrt(1 / real.of + 1 / Math.max(1, of)), spreadOf(runs));
  const verdict =
    Math.abs(simulated - observed) <= points / 100
      ? (`within ${points} points` as const)
      : byChance(angle(simulated) - angle(observed), error);
  return [{ metric, observed, simulated, verdict }];
}

/** The sums of the values, or their means. */
export function compareAmounts(
  metric: Replayed['metric'],
  real: number[],
  made: number[][],
  isTotal: boolean,
): Replayed[] {
  const runs = made.filter((values) => values.length > 0).map(isTotal ? sum : mean);
  if (real.length < 2 || runs.length === 0) return [];
  const [observed, simulated] = [isTotal ? sum(real) : mean(real), mean(runs)];
  const ofOneLog = sampleStandardDeviation(real) * real.length ** (isTotal ? 0.5 : -0.5);
  const verdict =
    Math.abs(simulated / observed - 1) <= TARGET
      ? 'within 9%'
      : byChance(simulated - observed, Math.max(ofOneLog, spreadOf(runs)));
  return [{ metric, observed, simulated, verdict }];
}

function spreadOf(runs: number[]): number {
  return runs.length > 1 ? sampleStandardDeviation(runs) : 0;
}

function byChance(gap: number, error: number): FitVerdict {
  return Math.abs(gap) <= DEVIATIONS * error ? 'within sampling error' : 'miss';
}

/** A log with no timestamps cannot be replayed. The mock draws each request alone, so it is held against chance. */
export function compareWithChance(requests: LoggedRequest[]): Replayed[] {
  return markersFor(requests).flatMap(([metric, mark]) => {
    const marks = mark(requests);
    return compareShares(metric, 10, inARow(marks), [
      { hits: marks.filter(Boolean).length, of: marks.length },
    ]);
  });
}
