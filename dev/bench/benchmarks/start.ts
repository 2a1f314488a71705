import type { Result, Setup } from '../tools/benchmark.ts';
import { runCommand } from '../tools/processes.ts';
import { repeat } from '../tools/rounds.ts';

export default async function start({ scratch, rounds = 5 }: Setup): Promise<Result> {
  const runs = await repeat(rounds, () => runCommand(scratch, 'gate', '--no-figures'));
  return {
    work: 'the whole command `run gate --no-figures`',
    readings: [{ label: 'time', unit: 'ms', values: runs.map(({ ms }) => ms) }],
  };
}
