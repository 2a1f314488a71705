import type { RunId } from '../../engine/executor.ts';
import { changesBetween, describeChange } from '../../engine/results/differences.ts';
import { nameRun, type RunResult } from '../../engine/run/run.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Journal, SavedRun } from '../folder/journal.ts';
import type { Pool } from './pool.ts';

/** With `recorded`, the run also writes its detail beside the journal. */
export async function makeVirtualRun(
  id: RunId,
  recorded: boolean,
  pool: Pool,
  journal: Journal,
): Promise<SavedRun> {
  return { ...(await pool.run({ ...id, stem: recorded ? journal.detailStem(id) : undefined })), recorded };
}

/** Replays the run that is drawn to record its detail, which also shows whether the client behaves the same way twice. */
export async function recordVirtualRun(ids: RunId[], pool: Pool, journal: Journal): Promise<void> {
  const id = journal.recordedRun(ids);
  const earlier = journal.saved(id);
  if (earlier.recorded) return;
  const replay = await makeVirtualRun(id, true, pool, journal);
  checkReplay(id, earlier, replay);
  journal.add(id, replay);
}

export function checkReplay({ cell, run }: RunId, earlier: RunResult, replay: RunResult): void {
  const [change] = changesBetween(earlier.metrics, replay.metrics);
  if (!change) return;
  throw new InputError(
    `${nameRun(cell, run)}: a replay came out differently (${describeChange(change)}), so the client has time, randomness or state that the bench cannot replace. Use --clock real.`,
  );
}
