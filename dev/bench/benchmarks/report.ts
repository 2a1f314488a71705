import type { Result, Setup } from '../tools/benchmark.ts';
import { finish, TIDEGAUGE } from '../tools/processes.ts';
import { timeRounds } from '../tools/rounds.ts';

export default async function report({ scratch, rounds = 3 }: Setup): Promise<Result> {
  await finish([TIDEGAUGE, 'run', '--no-figures', '--out', scratch]);
  const reportIn = (language: string) => () => finish([TIDEGAUGE, 'report', scratch, '--lang', language]);
  const { en, ar } = await timeRounds({ en: reportIn('en'), ar: reportIn('ar') }, rounds, { warmUp: false });
  return {
    work: 'the command `report` on the virtual runs of every built-in experiment',
    readings: [
      { label: 'in English', unit: 'ms', values: en, target: { max: 20_000 } },
      { label: 'in Arabic', unit: 'ms', values: ar, target: { max: 20_000 } },
    ],
  };
}
