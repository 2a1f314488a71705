// Runs jobs of a log through the engine, and gives back the log that the mock would have written.

import type { AttemptFields } from '../../engine/run/attempt-log.ts';
import { NO_FILES } from '../../engine/scenario/loader.ts';
import { type Cell, planOf } from '../../engine/scenario/plan.ts';
import { sourceOf } from '../../engine/scenario/source.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { SUCCEEDED, UNREACHED } from '../../runner/logs/status-codes.ts';
import { runOnClock } from '../../runner/stages/choose.ts';
import { THINK } from './load/users.ts';
import type { FittedProvider } from './provider.ts';
import { tokensOf } from './sizes.ts';
import { inputOf, outputOf, reasoningOf } from './times.ts';

export interface SimulatedJobs {
  provider: FittedProvider;
  /** One for each job, with its arrival and its tokens. */
  jobs: LoggedRequest[];
  /** Users send in place of the jobs' arrivals, with sizes drawn from theirs. */
  users?: { count: number; forMs: number };
  /** Default: one bare attempt. */
  arm?: object;
  /** When in the run the log begins. */
  startMs?: number;
  seed: number;
  runs?: number;
}

/** A log for each run, on the clock of the log that the jobs came from. */
export async function simulate(simulation: SimulatedJobs): Promise<LoggedRequest[][]> {
  const { provider, jobs, users, arm = {}, startMs = 0, seed, runs = 1 } = simulation;
  const trace = {
    timesMs: new Float64Array(jobs.map(({ timeMs = 0 }) => startMs + timeMs)),
    inputTokens: new Uint32Array(jobs.map(inputOf)),
    outputTokens: new Uint32Array(jobs.map(outputOf)),
    reasoningTokens: new Uint32Array(jobs.map(reasoningOf)),
    sha256: '',
  };
  const workload = users
    ? {
        users: { count: users.count, for: `${Math.ceil(users.forMs)}ms`, think: THINK },
        ...tokensOf(jobs, false),
      }
    : { trace: { file: 'log' } };
  const source = sourceOf({ seed, provider, workload, arms: { arm } }, 'check');
  const { cells } = await planOf(source, {}, { ...NO_FILES, trace: async () => trace });
  const logs: LoggedRequest[][] = [];
  for (let run = 1; run <= runs; run++) {
    const requests: LoggedRequest[] = [];
    const attempt = (row: AttemptFields): void => {
      requests.push(asLogged(row, users ? {} : (jobs[row.job - 1] as LoggedRequest), startMs));
    };
    await runOnClock(cells[0] as Cell, 'virtual', run, { recorder: { attempt } });
    logs.push(requests);
  }
  return logs;
}

function asLogged(row: AttemptFields, job: Partial<LoggedRequest>, startMs: number): LoggedRequest {
  const status = row.status ?? UNREACHED;
  const since = (ms: number | undefined): number | undefined =>
    status === SUCCEEDED && ms !== undefined ? ms - row.sent_ms : undefined;
  return {
    timeMs: row.sent_ms - startMs,
    job: row.job,
    attempt: row.attempt,
    status,
    inputTokens: job.inputTokens,
    outputTokens: job.outputTokens,
    reasoningTokens: job.reasoningTokens,
    firstTextMs: since(row.first_text_ms),
    latencyMs: since(row.ended_ms),
  };
}
