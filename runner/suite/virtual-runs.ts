import type { RunId } from '../../engine/executor.ts';
import { changesBetween, describeChange } from '../../engine/results/differences.ts';
import { nameRun, type RunResult } from '../../engine/run/run.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Journal } from '../folder/journal.ts';
import type { Pool } from './pool.ts';

/** Makes those of one cell's runs that the journal lacks. */
export async function makeVirtualRuns(
  ids: RunId[],
  pool: Pool,
  journal: Journal,
  onRun: () => void,
): Promise<void> {
  // A lone run is the one that is drawn, so it is recorded the first time.
  const missing = ids.filter((id) => !journal.get(id));
  await Promise.all(missing.map((id) => make(id, ids.length === 1, pool, journal).then(onRun)));
}

/** Replays the run that is drawn to record its detail, which also shows whether the client behaves the same way twice. */
export async function recordVirtualRun(ids: RunId[], pool: Pool, journal: Journal): Promise<void> {
  const id = journal.recordedRun(ids);
  if (!journal.saved(id).recorded) await make(id, true, pool, journal);
}

async function make(id: RunId, recorded: boolean, pool: Pool, journal: Journal): Promise<void> {
  const earlier = journal.get(id);
  const result = await pool.run({ ...id, stem: recorded ? journal.detailStem(id) : undefined });
  if (earlier) checkReplay(id, earlier, result);
  journal.add(id, { ...result, recorded });
}

export function checkReplay({ cell, run }: RunId, earlier: RunResult, replay: RunResult): void {
  const [change] = changesBetween(earlier.metrics, replay.metrics);
  if (!change) return;
  throw new InputError(
    `${nameRun(cell, run)}: a replay came out differently (${describeChange(change)}), so the client has time, randomness or state that the bench cannot replace. Use --clock real.`,
  );
}
