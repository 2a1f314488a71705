import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Result, Setup } from '../tools/benchmark.ts';
import { finish, saveScenario, TIDEGAUGE } from '../tools/processes.ts';
import { repeat } from '../tools/rounds.ts';

export default async function attempts({ scratch, rounds = 3 }: Setup): Promise<Result> {
  const out = join(scratch, 'results');
  const file = await saveScenario(scratch, 'outage', {
    runs: 1,
    provider: { faults: [{ status: 503 }] },
    workload: { poisson: { perSecond: 100, for: '1000s' } },
    arms: { retry: { retry: { attempts: 10 } } },
    figures: [
      { name: 'runs', form: 'runs', metrics: ['requests'] },
      { name: 'herd', form: 'herd' },
      { name: 'load', form: 'load' },
    ],
  });
  await finish([TIDEGAUGE, 'run', file, '--no-figures', '--out', out]);
  const reports = await repeat(rounds, () => finish([TIDEGAUGE, 'report', out]));
  const sizeOf = async (path: string): Promise<number[]> => [(await stat(join(out, path))).size / 1e6];
  return {
    work: 'the command `report` on one run of about a million attempts, with two figures drawn from them',
    readings: [
      { label: 'time', unit: 'ms', values: reports.map(({ ms }) => ms), target: { max: 20_000 } },
      { label: 'peak memory', unit: 'MB', values: reports.map(({ peakMb }) => peakMb) },
      { label: 'attempts.csv', unit: 'MB', values: await sizeOf('outage/attempts.csv') },
      { label: 'index.html', unit: 'MB', values: await sizeOf('index.html'), target: { max: 5 } },
    ],
  };
}
