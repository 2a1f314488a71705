// Fits the virtual network to this machine on two cases, and then checks it on others.

import type { Metrics } from '../../engine/results/metrics.ts';
import type { RunResult } from '../../engine/run/run.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { runOnClock } from '../../runner/stages/choose.ts';
import { follow, timetable } from '../../runner/suite/timetable.ts';
import { type Agreement, agreementOf } from './agreement.ts';
import { type CalibrationCase, CHECKS, cellOf } from './cases.ts';
import { fitMachine, type NetworkFit } from './machine.ts';

export interface CaseResult extends Agreement {
  name: string;
  role: 'fitted' | 'checked';
  /** On each clock. */
  runs: number;
  /** The latest that a timer fired in a checked case's real runs. */
  lagMs?: number;
}

export interface Calibration extends Omit<NetworkFit, 'runs'> {
  scenarios: CaseResult[];
}

export interface CalibrationOptions {
  runs: number;
  signal: AbortSignal;
  onCheck(name: string, index: number): void;
}

export async function calibration({ runs, signal, onCheck }: CalibrationOptions): Promise<Calibration> {
  const { machine, network, runs: fittedRuns } = await fitMachine(signal);
  const scenarios: CaseResult[] = [];
  for (const [fitted, real] of fittedRuns) {
    const virtual = await virtualRuns(await cellOf(fitted, network), real.length);
    scenarios.push({ name: fitted.name, role: 'fitted', runs: real.length, ...agreementOf(virtual, real) });
  }
  for (const [index, each] of CHECKS.entries()) {
    onCheck(each.name, index);
    scenarios.push(await check(each, network, runs, signal));
  }
  return { machine, network, scenarios };
}

export async function check(
  checked: CalibrationCase,
  network: NetworkFit['network'],
  runs: number,
  signal: AbortSignal,
): Promise<CaseResult> {
  const cell = await cellOf(checked, network);
  const virtual = await virtualRuns(cell, runs);
  const real = await realRuns(cell, virtual, signal);
  const lagMs = Math.max(...real.map((result) => result.lag?.worstMs ?? 0));
  const measured = real.map(({ metrics }) => metrics);
  return {
    name: checked.name,
    role: 'checked',
    runs,
    lagMs,
    ...agreementOf(virtual, measured, checked.isRace),
  };
}

async function virtualRuns(cell: Cell, runs: number): Promise<Metrics[]> {
  const results: Metrics[] = [];
  for (let run = 1; run <= runs; run++) results.push((await runOnClock(cell, 'virtual', run)).metrics);
  return results;
}

/** They overlap as those of `run --clock real` do, but only with runs of their own case. */
function realRuns(cell: Cell, expected: Metrics[], signal: AbortSignal): Promise<RunResult[]> {
  const { starts } = timetable([...expected.keys()], (index) => expected[index]);
  const runs = follow(starts, signal, (index) => runOnClock(cell, 'real', index + 1, { signal }));
  return Promise.all(expected.map((_, index) => runs.get(index) as Promise<RunResult>));
}
