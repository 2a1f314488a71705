import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import { besideBaseline, runCommand, THIS_CHECKOUT } from '../tools/baseline.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';
import { saveScenario } from '../tools/processes.ts';

const PACED = { limiter: { rpm: 60_000 } };
const herd = (arm: ScenarioInput['arms'][string]): ScenarioInput => ({
  runs: 1,
  workload: { herd: 1_000_000 },
  arms: { arm },
});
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

export default async function memory({ rounds = 1, ...setup }: Setup): Promise<Result> {
  const outOf = (checkout: string): string =>
    join(setup.scratch, checkout === THIS_CHECKOUT ? 'ours' : 'theirs');
  async function peakOf(label: string, scenario: ScenarioInput, max?: number): Promise<Reading[]> {
    const file = await saveScenario(setup.scratch, 'large', scenario);
    const peak = async (checkout: string): Promise<number> =>
      (await runCommand(checkout, outOf(checkout), file)).peakMb;
    const target = max === undefined ? undefined : { max };
    return besideBaseline({ ...setup, rounds }, { label, unit: 'MB', target }, peak);
  }
  const pageMb = async (checkout: string): Promise<number> =>
    (await stat(join(outOf(checkout), 'index.html'))).size / 1e6;
  const readings = [
    ...(await peakOf('a herd of 1,000,000 behind a limiter', herd(PACED), 2000)),
    ...(await peakOf('the same with retries', herd({ ...PACED, retry: {} }))),
    ...(await peakOf('1,000,000 Poisson jobs', POISSON, 700)),
    ...(await peakOf('20 arms × 1,000 sweep points × 2 runs', SWEEP, 1000)),
    ...(await besideBaseline(
      { ...setup, rounds: 1 },
      { label: 'its page', unit: 'MB', target: { max: 3 } },
      pageMb,
    )),
  ];
  return { work: 'the peak memory of the whole command `run`, with figures', readings };
}
