import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';
import { runCommand, saveScenario } from '../tools/processes.ts';
import { repeat } from '../tools/rounds.ts';

const HERD: ScenarioInput = {
  runs: 1,
  workload: { herd: 1_000_000 },
  arms: { paced: { limiter: { rpm: 60_000 }, retry: {} } },
};
const POISSON: ScenarioInput = {
  runs: 1,
  provider: { faults: [{ status: 503, rate: 0.05 }] },
  workload: { poisson: { perSecond: 100, for: '10000s' } },
  arms: { retrying: { retry: {} } },
};
const SWEEP: ScenarioInput = {
  runs: 2,
  workload: { herd: 2 },
  arms: Object.fromEntries(Array.from({ length: 20 }, (_, arm) => [`gate-${arm + 1}`, { gate: arm + 1 }])),
  sweep: { 'provider.tokenDelay': Array.from({ length: 1000 }, (_, point) => `${point + 1}ms`) },
};

export default async function memory({ scratch, rounds = 1 }: Setup): Promise<Result> {
  const out = join(scratch, 'out');
  async function peakOf(label: string, scenario: ScenarioInput, max: number): Promise<Reading> {
    const file = await saveScenario(scratch, 'large', scenario);
    const values = await repeat(rounds, async () => (await runCommand(out, file)).peakMb);
    return { label, unit: 'MB', values, target: { max } };
  }
  const readings: Reading[] = [
    await peakOf('a herd of 1,000,000 behind a limiter, with retries', HERD, 1500),
    await peakOf('1,000,000 Poisson jobs', POISSON, 700),
    await peakOf('20 arms × 1,000 sweep points × 2 runs', SWEEP, 1000),
    {
      label: 'its page',
      unit: 'MB',
      values: [(await stat(join(out, 'index.html'))).size / 1e6],
      target: { max: 3 },
    },
  ];
  return { work: 'the peak memory of the whole command `run`, with figures', readings };
}
