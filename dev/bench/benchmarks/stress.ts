import { join } from 'node:path';
import type { StressResult } from '../../../tools/stress/result.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { finish, TIDEGAUGE } from '../tools/processes.ts';

export default async function stress({ scratch }: Setup): Promise<Result> {
  const file = join(scratch, 'starter.yaml');
  await finish([TIDEGAUGE, 'init', file]);
  const { stdout, ms } = await finish([TIDEGAUGE, 'stress', file, '--out', join(scratch, 'out'), '--json']);
  const { runs, margins }: StressResult = JSON.parse(stdout);
  return {
    work: `the command \`stress\`, which found ${margins.length} margins in ${runs} runs`,
    readings: [
      { label: 'the starter scenario, all troubles', unit: 'ms', values: [ms], target: { max: 30_000 } },
    ],
  };
}
