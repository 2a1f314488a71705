import { type RunOptions, type RunResult, runOnce } from '../../engine/run/run.ts';
import { type StageFactory, virtualStage } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { ClockName } from '../../lib/results/tables.ts';
import { foreignStage } from './foreign.ts';
import { NODE_LOOP } from './node-loop.ts';
import { realStage } from './real.ts';

export function stageFor({ arm }: Cell, clock: ClockName): StageFactory {
  if (clock === 'real') return realStage;
  return arm.client === 'builtin' ? virtualStage(NODE_LOOP) : foreignStage;
}

/** One run of any client on either clock, in this thread. */
export function runOnClock(
  cell: Cell,
  clock: ClockName,
  run: number,
  options?: RunOptions,
): Promise<RunResult> {
  return runOnce(cell, stageFor(cell, clock), run, options);
}
