import { join } from 'node:path';
import { besideBaseline, runCommand } from '../tools/baseline.ts';
import type { Result, Setup } from '../tools/benchmark.ts';

export default async function start(setup: Setup): Promise<Result> {
  const time = async (checkout: string): Promise<number> =>
    (await runCommand(checkout, join(setup.scratch, 'out'), 'gate', '--no-figures')).ms;
  return {
    work: 'the whole command `run gate --no-figures`',
    readings: await besideBaseline(setup, { label: 'time', unit: 'ms' }, time, 2),
  };
}
