import { join } from 'node:path';
import type { Result, Setup } from '../tools/benchmark.ts';
import { runCommand } from '../tools/command.ts';
import { repeat } from '../tools/rounds.ts';

export default async function start({ scratch, rounds = 5 }: Setup): Promise<Result> {
  const time = async (): Promise<number> =>
    (await runCommand(join(scratch, 'out'), 'gate', '--no-figures')).ms;
  return {
    work: 'the whole command `run gate --no-figures`',
    readings: [{ label: 'time', unit: 'ms', values: await repeat(rounds, time) }],
  };
}
