import type { ClockName } from './results/tables.ts';
import { type RunResult, runOnce } from './run/run.ts';
import type { StageFactory } from './run/stage.ts';
import type { Cell, Plan } from './scenario/plan.ts';

/** Names one run. `run` is counted from 1. */
export interface RunId {
  cell: Cell;
  clock: ClockName;
  run: number;
}

/** Makes runs, wherever and in whatever order it likes, and gives their results in the order asked for. */
export type Executor = (runs: RunId[]) => Promise<RunResult[]>;

/** One after another, in this thread. */
export function serialExecutor(makeStage: StageFactory): Executor {
  return async (runs) => {
    const results: RunResult[] = [];
    for (const { cell, run } of runs) results.push(await runOnce(cell, makeStage, run));
    return results;
  };
}

export function runsOf(cell: Cell, clock: ClockName, runs: number): RunId[] {
  return Array.from({ length: runs }, (_, index) => ({ cell, clock, run: index + 1 }));
}

/** Splits runs into those of each cell and clock, which `runsOf` has put next to each other. */
export function byCell(ids: RunId[]): RunId[][] {
  const cells: RunId[][] = [];
  for (const id of ids) {
    const last = cells.at(-1);
    if (last?.[0]?.cell === id.cell && last[0].clock === id.clock) last.push(id);
    else cells.push([id]);
  }
  return cells;
}

export function virtualRunsOf({ cells, scenario }: Plan): RunId[] {
  return cells.flatMap((cell) => runsOf(cell, 'virtual', scenario.runs));
}
