import { sourceOf } from '../../../engine/scenario/source.ts';
import herd100 from '../../../experiments/herd-100.ts';
import { loadPlan } from '../../../runner/scenario/load.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { perSecond, timeRounds } from '../tools/rounds.ts';
import { runToEnd } from '../tools/runs.ts';

const RUNS = 30;

export default async function herd({ rounds = 7 }: Setup): Promise<Result> {
  const { cells } = await loadPlan(sourceOf(herd100, herd100.name));
  let [simulatedMs, requests] = [0, 0];
  async function runAll(): Promise<void> {
    [simulatedMs, requests] = [0, 0];
    for (const cell of cells.filter(({ armName }) => armName === 'no-jitter')) {
      for (let run = 1; run <= RUNS; run++) {
        const metrics = await runToEnd(cell, run);
        simulatedMs += metrics.wall_ms;
        requests += metrics.requests;
      }
    }
  }
  const { runAll: times } = await timeRounds({ runAll }, rounds);
  const speedUps = times.map((ms) => simulatedMs / ms);
  return {
    work: `herd-100 without jitter, ${RUNS} runs at each of its token delays, on one thread`,
    readings: [
      { label: 'simulated time over real time', unit: 'ratio', values: speedUps, target: { min: 10_000 } },
      { label: 'requests', unit: '/s', values: perSecond(requests, times), target: { min: 100_000 } },
    ],
  };
}
