import { BUILT_IN_NAMES } from '../../../runner/scenario/find.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { runCommand } from '../tools/processes.ts';
import { repeat } from '../tools/rounds.ts';

/** The chapter's experiments head the list. */
const NAMES = BUILT_IN_NAMES.slice(0, 13);

export default async function chapter({ scratch, rounds = 3 }: Setup): Promise<Result> {
  const runs = await repeat(rounds, () => runCommand(scratch, ...NAMES));
  return {
    work: `the command \`run\` on the chapter's thirteen (${NAMES[0]} to ${NAMES.at(-1)}), with figures`,
    readings: [
      { label: 'time', unit: 'ms', values: runs.map(({ ms }) => ms), target: { max: 20_000 } },
      { label: 'peak memory', unit: 'MB', values: runs.map(({ peakMb }) => peakMb), target: { max: 500 } },
    ],
  };
}
