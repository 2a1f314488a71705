import { BUILT_IN_NAMES } from '../../../runner/scenario/find.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { finish, TIDEGAUGE } from '../tools/processes.ts';
import { timeRounds } from '../tools/rounds.ts';

/** The chapter's experiments head the list. */
const NAMES = BUILT_IN_NAMES.slice(0, 13);

export default async function chapter({ scratch, rounds = 3 }: Setup): Promise<Result> {
  const peaks: number[] = [];
  const command = async (): Promise<unknown> =>
    peaks.push((await finish([TIDEGAUGE, 'run', ...NAMES, '--out', scratch, '--force'])).peakMb);
  const times = await timeRounds({ command }, rounds, { warmUp: false });
  return {
    work: `the command \`run\` on the chapter's thirteen (${NAMES[0]} to ${NAMES.at(-1)}), with figures`,
    readings: [
      { label: 'time', unit: 'ms', values: times.command, target: { max: 20_000 } },
      { label: 'peak memory', unit: 'MB', values: peaks, target: { max: 500 } },
    ],
  };
}
