import { formatNumber } from '../../../engine/results/format.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';
import { ratios, timeRounds } from '../tools/rounds.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';
import { GENERATED } from './hour.ts';

export default async function dialects({ trace, rounds = 15 }: Setup): Promise<Result> {
  const workload = trace ? { trace: { file: trace } } : GENERATED;
  const provider = { tokenDelay: '20ms', limits: { rpm: 400, tpm: 600_000 } };
  const retry = { attempts: 'unlimited' } as const;
  async function runOf(keys: object): Promise<() => ReturnType<typeof runToEnd>> {
    const cell = await cellOf({ provider, workload, arms: { arm: { retry, ...keys } } });
    return () => runToEnd(cell);
  }
  const runs = {
    plain: await runOf({}),
    anthropic: await runOf({ dialect: 'anthropic' }),
    responses: await runOf({ dialect: 'responses' }),
    follow: await runOf({ limiter: { follow: true } }),
    both: await runOf({ dialect: 'anthropic', limiter: { follow: true } }),
  };
  const times = await timeRounds(runs, rounds);
  const { jobs } = await runs.plain();
  const overPlain = (name: keyof typeof runs, label: string): Reading => ({
    label: `${label}, over that`,
    unit: 'ratio',
    values: ratios(times[name], times.plain),
    target: { max: 1.3 },
  });
  return {
    work: `An hour of ${formatNumber(jobs)} jobs, ${trace ? 'recorded' : 'generated'}, with retries`,
    readings: [
      { label: 'the plain arm', unit: 'ms', values: times.plain },
      overPlain('anthropic', 'dialect: anthropic'),
      overPlain('responses', 'dialect: responses'),
      overPlain('follow', 'limiter.follow'),
      overPlain('both', 'limiter.follow with dialect: anthropic'),
    ],
  };
}
