import { basename } from 'node:path';
import { formatNumber } from '../../../engine/results/format.ts';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';
import { ratios, timeRounds } from '../tools/rounds.ts';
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

/** Above the hour's average and below its peak. */
const PROVIDER = { tokenDelay: '20ms', limits: { rpm: 400, tpm: 600_000 } };
const ROUTED = { clients: 40, route: { to: ['a', 'b', 'c'], cooldown: '5s' } };
// The first provider overflows all hour, and at the peak every retry goes round all three.
const THIRD = { limits: { rpm: 400 / 3, tpm: 200_000 } };

// The provider is busy enough at the peak for a queue to form.
const BATCHING = { concurrency: 64, queue: {}, batching: { perRequest: '0.15ms', perInputToken: '0.025ms' } };

/** What each adds to an arm that only retries, and how many times as long as that arm it may take. */
const VARIANTS: Record<string, { arm: object; providers?: ScenarioInput['providers']; max?: number }> = {
  retries: { arm: {} },
  'a limiter': { arm: { limiter: { rpm: 390, tpm: 590_000 } } },
  'dialect: anthropic': { arm: { dialect: 'anthropic' }, max: 1.3 },
  'dialect: responses': { arm: { dialect: 'responses' }, max: 1.3 },
  'limiter.follow': { arm: { limiter: { follow: true } }, max: 1.3 },
  'limiter.follow and anthropic': { arm: { dialect: 'anthropic', limiter: { follow: true } }, max: 1.3 },
  'a queue and batching': { arm: { provider: BATCHING }, max: 2 },
  'three providers, each with that quota': { arm: ROUTED, providers: { a: {}, b: {}, c: {} }, max: 2 },
  'three providers, each with a third': { arm: ROUTED, providers: { a: THIRD, b: THIRD, c: THIRD }, max: 2 },
};

export default async function hour({ trace, rounds = 15 }: Setup): Promise<Result> {
  const workload = trace ? { trace: { file: trace } } : GENERATED;
  const made: Record<string, { jobs: number; requests: number }> = {};
  const runs: Record<string, () => Promise<unknown>> = {};
  for (const [name, { arm, providers }] of Object.entries(VARIANTS)) {
    const arms = { arm: { retry: { attempts: 'unlimited' as const }, ...arm } };
    const cell = await cellOf({ provider: PROVIDER, providers, workload, arms });
    runs[name] = async () => (made[name] = await runToEnd(cell));
  }
  const times = await timeRounds(runs, rounds);
  const source = trace ? `recorded in ${basename(trace)}` : 'generated (name a recorded hour with --trace)';
  return {
    work: `${formatNumber(made.retries?.jobs ?? 0)} jobs, ${source}, against 400 requests and 600,000 tokens a minute`,
    readings: Object.entries(VARIANTS).map(([name, { max }]): Reading => {
      const label = `with ${name} (${formatNumber(made[name]?.requests ?? 0)} requests)`;
      const values = times[name] as number[];
      if (!max) return { label, unit: 'ms', values, target: { max: 1000 } };
      return { label, unit: 'ratio', values: ratios(values, times.retries as number[]), target: { max } };
    }),
  };
}
