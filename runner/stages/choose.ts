import { getHeapStatistics } from 'node:v8';
import { type RunOptions, type RunResult, runOnce } from '../../engine/run/run.ts';
import { type StageFactory, virtualStage } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { ClockName } from '../../lib/results/tables.ts';
import { foreignStage } from './foreign.ts';
import { NODE_LOOP } from './node-loop.ts';
import { realStage } from './real.ts';

/** Past this share of the heap, V8 does little but collect garbage until it gives up. */
const FULL_HEAP = 0.9;

function isShortOfMemory(): boolean {
  const heap = getHeapStatistics();
  return heap.used_heap_size > FULL_HEAP * heap.heap_size_limit;
}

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
  return runOnce(cell, stageFor(cell, clock), run, { isShortOfMemory, ...options });
}
