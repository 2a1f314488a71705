import { join } from 'node:path';
import awsBackoff from '../../../experiments/aws-backoff.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { runCommand, saveScenario } from '../tools/processes.ts';
import { repeat } from '../tools/rounds.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';

const RUNS = 150;
const FEW = 30;

export default async function contention({ scratch, rounds = 5 }: Setup): Promise<Result> {
  const { service, network } = awsBackoff;
  const arms = Object.entries(awsBackoff.arms).map(([name, { retry }]) => ({ [name]: { retry } }));
  const scenario = { service, network, workload: { herd: 100 }, arms: Object.assign({}, ...arms) };
  const file = await saveScenario(scratch, 'contention', scenario);
  let writes = 0;
  for (const arm of arms) {
    const cell = await cellOf({ ...scenario, arms: arm });
    for (let run = 1; run <= RUNS; run++) writes += (await runToEnd(cell, run)).requests;
  }
  const flags = ['--workers', '1', '--no-figures'];
  const timeOf = async (runs: number): Promise<number> =>
    (await runCommand(join(scratch, 'out'), file, '--runs', String(runs), ...flags)).ms;
  // What the further runs add leaves out start-up and compiling.
  const writesPerSecond = async (): Promise<number> =>
    (writes * 1000) / ((await timeOf(FEW + RUNS)) - (await timeOf(FEW)));
  return {
    work: 'aws-backoff with 100 clients, through the command on one thread',
    readings: [{ label: 'writes', unit: '/s', values: await repeat(rounds, writesPerSecond) }],
  };
}
