import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Result, Setup } from '../tools/benchmark.ts';
import { finish } from '../tools/processes.ts';
import { timeRounds } from '../tools/rounds.ts';

const PROGRAM = `
  const { runScenario } = await import(${JSON.stringify(new URL('../../../index.js', import.meta.url))});
  const scenario = { provider: { concurrency: 3 }, workload: { herd: 20 }, arms: { a: { retry: {} } } };
  for (let seed = 1; seed <= 100; seed++) await runScenario(scenario, { runs: 1, seed });`;

export default async function calls({ scratch, rounds = 3 }: Setup): Promise<Result> {
  const file = join(scratch, 'calls.mjs');
  await writeFile(file, PROGRAM);
  const { program } = await timeRounds({ program: () => finish([file]) }, rounds, { warmUp: false });
  return {
    work: 'a program that calls `runScenario` 100 times, for one run of a herd of 20 each',
    readings: [{ label: 'the whole program', unit: 'ms', values: program, target: { max: 5000 } }],
  };
}
