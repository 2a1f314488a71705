import { basename } from 'node:path';
import { formatNumber } from '../../../engine/results/format.ts';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { timeRounds } from '../tools/rounds.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';

/** About the size of Azure's public conversation trace: 19,400 requests, with a peak half as high again. */
export const GENERATED: ScenarioInput['workload'] = {
  poisson: [
    { perSecond: 5, for: '25m' },
    { perSecond: 8, for: '10m' },
    { perSecond: 5, for: '23.5m' },
  ],
  inputTokens: { distribution: 'lognormal', mean: 1150, sd: 1100 },
  outputTokens: { distribution: 'lognormal', mean: 210, sd: 160 },
};

export default async function hour({ trace, rounds = 7 }: Setup): Promise<Result> {
  const workload = trace ? { trace: { file: trace } } : GENERATED;
  // Above the hour's average and below its peak.
  const provider = { tokenDelay: '20ms', limits: { rpm: 400, tpm: 600_000 } };
  const retry = { attempts: 'unlimited' } as const;
  const limiter = { rpm: 390, tpm: 590_000 };
  const retrying = await cellOf({ provider, workload, arms: { retrying: { retry } } });
  const limited = await cellOf({ provider, workload, arms: { limited: { retry, limiter } } });
  const { jobs, requests } = await runToEnd(retrying);
  const times = await timeRounds(
    { retrying: () => runToEnd(retrying), limited: () => runToEnd(limited) },
    rounds,
  );
  const source = trace ? `recorded in ${basename(trace)}` : 'generated (name a recorded hour with --trace)';
  return {
    work: `${formatNumber(jobs)} jobs, ${source}, against 400 requests and 600,000 tokens a minute`,
    readings: [
      {
        label: `a run with retries (${formatNumber(requests)} requests)`,
        unit: 'ms',
        values: times.retrying,
        target: { max: 1000 },
      },
      { label: 'a run with retries and a limiter', unit: 'ms', values: times.limited, target: { max: 1000 } },
    ],
  };
}
