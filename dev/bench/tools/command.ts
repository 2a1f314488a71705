// Work that is measured through the command, as a user would start it.

import { rm } from 'node:fs/promises';
import { finish, TIDEGAUGE } from './processes.ts';

/** `tidegauge run`, whole, with its results in `out`. */
export async function runCommand(out: string, ...args: string[]): Promise<{ ms: number; peakMb: number }> {
  // With --force, removing the last round's results would be timed too.
  await rm(out, { recursive: true, force: true });
  const start = performance.now();
  const { peakMb } = await finish([TIDEGAUGE, 'run', ...args, '--out', out]);
  return { peakMb, ms: performance.now() - start };
}

/** What each further run of every arm adds on one thread, which leaves out start-up and compiling. */
export async function msPerRun(out: string, runs: number, ...args: string[]): Promise<number> {
  const few = Math.ceil(runs / 5);
  const timeOf = async (count: number): Promise<number> =>
    (await runCommand(out, ...args, '--runs', String(count), '--workers', '1', '--no-figures')).ms;
  return ((await timeOf(few + runs)) - (await timeOf(few))) / runs;
}
