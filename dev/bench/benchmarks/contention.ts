import { join } from 'node:path';
import awsBackoff from '../../../experiments/aws-backoff.ts';
import { besideBaseline, msPerRun } from '../tools/baseline.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { saveScenario } from '../tools/processes.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';

const RUNS = 150;

export default async function contention(setup: Setup): Promise<Result> {
  const { service, network } = awsBackoff;
  const arms = Object.entries(awsBackoff.arms).map(([name, { retry }]) => ({ [name]: { retry } }));
  const scenario = { service, network, workload: { herd: 100 }, arms: Object.assign({}, ...arms) };
  const file = await saveScenario(setup.scratch, 'contention', scenario);
  let writes = 0;
  for (const arm of arms) {
    const cell = await cellOf({ ...scenario, arms: arm });
    for (let run = 1; run <= RUNS; run++) writes += (await runToEnd(cell, run)).requests / RUNS;
  }
  const writesPerSecond = async (checkout: string): Promise<number> =>
    (writes * 1000) / (await msPerRun(checkout, join(setup.scratch, 'out'), RUNS, file));
  return {
    work: 'aws-backoff with 100 clients, through the command on one thread',
    readings: await besideBaseline(setup, { label: 'writes', unit: '/s' }, writesPerSecond, 2),
  };
}
