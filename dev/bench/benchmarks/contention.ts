import { join } from 'node:path';
import awsBackoff from '../../../experiments/aws-backoff.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { msPerRun } from '../tools/command.ts';
import { saveScenario } from '../tools/processes.ts';
import { repeat } from '../tools/rounds.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';

const RUNS = 150;

export default async function contention({ scratch, rounds = 5 }: Setup): Promise<Result> {
  const { service, network } = awsBackoff;
  const arms = Object.entries(awsBackoff.arms).map(([name, { retry }]) => ({ [name]: { retry } }));
  const scenario = { service, network, workload: { herd: 100 }, arms: Object.assign({}, ...arms) };
  const file = await saveScenario(scratch, 'contention', scenario);
  let writes = 0;
  for (const arm of arms) {
    const cell = await cellOf({ ...scenario, arms: arm });
    for (let run = 1; run <= RUNS; run++) writes += (await runToEnd(cell, run)).requests / RUNS;
  }
  const writesPerSecond = async (): Promise<number> =>
    (writes * 1000) / (await msPerRun(join(scratch, 'out'), RUNS, file));
  return {
    work: 'aws-backoff with 100 clients, through the command on one thread',
    readings: [{ label: 'writes', unit: '/s', values: await repeat(rounds, writesPerSecond) }],
  };
}
