import type { Result, Setup } from '../tools/benchmark.ts';
import { finish, TIDEGAUGE } from '../tools/processes.ts';
import { ratios, timeRounds } from '../tools/rounds.ts';

export default async function workers({ scratch, rounds = 3 }: Setup): Promise<Result> {
  const suiteOn = (count: number) => () =>
    finish([TIDEGAUGE, 'run', '--no-figures', '--workers', String(count), '--out', scratch, '--force']);
  const { one, two } = await timeRounds({ one: suiteOn(1), two: suiteOn(2) }, rounds, { warmUp: false });
  return {
    work: 'the command `run --no-figures`: every built-in experiment on the virtual clock',
    readings: [
      { label: '1 worker', unit: 'ms', values: one },
      { label: '2 workers', unit: 'ms', values: two },
      { label: 'times as fast', unit: 'ratio', values: ratios(one, two), target: { min: 1.6 } },
    ],
  };
}
