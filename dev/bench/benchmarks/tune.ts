import { join } from 'node:path';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import type { TuneResult } from '../../../tools/tune/result.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { finish, saveScenario, TIDEGAUGE } from '../tools/processes.ts';
import { GENERATED } from './hour.ts';

const LOSS = 0.01;
const ERLANGS = [2, 5, 10];

function fewestSlots(erlangs: number): number {
  let slots = 0;
  for (let lost = 1; lost > LOSS; lost = (erlangs * lost) / (slots + erlangs * lost)) slots++;
  return slots;
}

function lossSystem(erlangs: number): ScenarioInput {
  return {
    provider: { tokenDelay: '100ms' },
    workload: { poisson: { perSecond: erlangs, for: `${2000 / erlangs}s` }, outputTokens: 10 },
    arms: { bare: {} },
    expect: [{ metric: 'error_rate', max: LOSS, over: 'mean' }],
    tune: { vary: { 'provider.concurrency': { min: 1, max: 100 } }, minimize: 'provider.concurrency' },
  };
}

function leastQuota(workload: ScenarioInput['workload']): ScenarioInput {
  return {
    provider: {
      firstTokenDelay: { distribution: 'quantiles', p50: '600ms', p95: '1.6s', p99: '2.7s' },
      tokenDelay: '20ms',
      faults: [{ status: 503, rate: 0.02 }],
      limits: { tpm: 900_000 },
    },
    workload,
    arms: { ours: { retry: {}, timeout: { firstEvent: '10s' }, gate: 200 } },
    expect: [
      { metric: 'error_rate', max: '0.1%', over: 'mean' },
      { metric: 'latency_p95_ms', max: '20s' },
    ],
    tune: {
      vary: {
        'arms.ours.retry.attempts': [2, 3, 4, 6],
        'arms.ours.retry.base': { min: '100ms', max: '5s' },
        'arms.ours.timeout.firstEvent': { min: '1s', max: '30s' },
        'arms.ours.gate': { min: 20, max: 400 },
        'provider.limits.tpm': { min: 300_000, max: 900_000 },
      },
      minimize: 'provider.limits.tpm',
    },
  };
}

export default async function tune({ scratch, trace }: Setup): Promise<Result> {
  async function tuned(scenario: ScenarioInput, ...flags: string[]): Promise<TuneResult & { ms: number }> {
    const file = await saveScenario(scratch, 'tuned', scenario);
    const args = ['tune', file, '--out', join(scratch, 'out'), '--force', '--json', ...flags];
    const { stdout, ms } = await finish([TIDEGAUGE, ...args]);
    return { ...JSON.parse(stdout), ms };
  }
  const { best, ms } = await tuned(leastQuota(trace ? { trace: { file: trace } } : GENERATED));
  let agreeing = 0;
  for (const erlangs of ERLANGS) {
    const found = await tuned(lossSystem(erlangs), '--budget', '400');
    if (found.best['provider.concurrency'] === fewestSlots(erlangs)) agreeing++;
  }
  return {
    work: `the command \`tune\`. For the hour it chose ${JSON.stringify(best)}`,
    readings: [
      {
        label: 'the least quota for an hour, five keys varied',
        unit: 'ms',
        values: [ms],
        target: { max: 60_000 },
      },
      {
        label: `the fewest slots for 1% loss are Erlang B's, at ${ERLANGS.join(', ')} erlangs`,
        unit: 'share',
        values: [agreeing / ERLANGS.length],
        target: { min: 1 },
      },
    ],
  };
}
