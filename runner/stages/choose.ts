import { getHeapStatistics } from 'node:v8';
import type { ClockName } from '../../engine/results/tables.ts';
import { type RunOptions, type RunResult, runOnce } from '../../engine/run/run.ts';
import { type StageFactory, virtualStage } from '../../engine/run/stage.ts';
import { clocksOf, isForeign } from '../../engine/scenario/client-shape.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import { foreignStage } from './foreign.ts';
import { NODE_LOOP } from './node-loop.ts';
import { realStage } from './real.ts';

/** Past this share of the heap, V8 does little but collect garbage until it gives up. */
const FULL_HEAP = 0.9;

function isShortOfMemory(): boolean {
  const heap = getHeapStatistics();
  return heap.used_heap_size > FULL_HEAP * heap.heap_size_limit;
}

/** Arms are compared on one clock, so an arm that cannot run on it is refused rather than left out. */
export function refuseWrongClock(cells: Cell[], clock: ClockName | 'both'): void {
  const cell = clock !== 'real' && cells.find(({ arm }) => !clocksOf(arm.client).includes('virtual'));
  if (!cell) return;
  throw new InputError(
    `${cell.experiment}: arm "${cell.armName}" is a command, which runs on the real clock only${clock === 'both' ? ', and --clock both simulates every arm first' : ''}. Run the scenario with --clock real, or simulate the other arms with --set arms.${cell.armName}=null.`,
  );
}

export function stageFor(cell: Cell, clock: ClockName, signal?: AbortSignal): StageFactory {
  refuseWrongClock([cell], clock);
  if (clock === 'real') return realStage(signal);
  return isForeign(cell.arm.client) ? foreignStage : virtualStage(NODE_LOOP);
}

/** One run of any client on either clock, in this thread. */
export function runOnClock(
  cell: Cell,
  clock: ClockName,
  run: number,
  options?: RunOptions,
): Promise<RunResult> {
  return runOnce(cell, stageFor(cell, clock, options?.signal), run, { isShortOfMemory, ...options });
}
