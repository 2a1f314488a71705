import type { Move } from '../../../engine/explain/history.ts';
import { type RunResult, runOnce } from '../../../engine/run/run.ts';
import { virtualStage } from '../../../engine/run/stage.ts';
import { roundMs } from '../../../engine/run/tally.ts';
import type { Cell } from '../../../engine/scenario/plan.ts';
import { MESSAGE_LOOP } from '../../../lib/time/event-loop.ts';
import type { RecordedRows } from '../../figures/data/recorded-rows.ts';
import { tooManyAttempts } from './obstacles.ts';

export const STAGE = virtualStage(MESSAGE_LOOP);

export interface Recording extends RecordedRows {
  cell: Cell;
  result: RunResult;
  jobs: Map<number, { className: string; arrivedMs: number; moves: Move[] }>;
}

/** One run with all its detail, for the figures and the animation. */
export async function record(cell: Cell, run: number, signal: AbortSignal): Promise<Recording> {
  const key = { arm: cell.armName, clock: 'virtual' as const, point: cell.point, run };
  const detail: Omit<Recording, 'result'> = { cell, attempts: [], pending: [], jobs: new Map() };
  const overflow = new AbortController();
  const result = await runOnce(cell, STAGE, run, {
    signal: AbortSignal.any([signal, overflow.signal]),
    recorder: {
      attempt(row) {
        const obstacle = tooManyAttempts(cell, detail.attempts.push(Object.assign(row, key)));
        if (obstacle) overflow.abort(obstacle);
      },
      work(pending) {
        detail.pending = pending.map((row) => Object.assign(row, key));
      },
      job({ id, className, acceptedAt }, state, at) {
        const job = detail.jobs.get(id) ?? { className, arrivedMs: roundMs(acceptedAt) as number, moves: [] };
        job.moves.push({ state, at_ms: roundMs(at) as number });
        detail.jobs.set(id, job);
      },
    },
  });
  return { ...detail, result };
}
