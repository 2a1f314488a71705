import type { RunId } from '../../engine/executor.ts';
import { nameRun, type RunResult } from '../../engine/run/run.ts';
import { InputError } from '../../lib/input/errors.ts';
import { changesBetween, describeChange } from '../../lib/results/differences.ts';
import type { Journal } from '../folder/journal.ts';
import type { Pool } from './pool.ts';

/**
 * Makes those of one cell's runs that the journal lacks. Then it replays the median run to record its detail,
 * which also shows whether the client behaves the same way twice.
 */
export async function makeVirtualRuns(
  ids: RunId[],
  pool: Pool,
  journal: Journal,
  onRun: () => void,
): Promise<void> {
  async function make(id: RunId, recorded: boolean): Promise<void> {
    const earlier = journal.get(id);
    if (earlier && (earlier.recorded || !recorded)) return;
    const result = await pool.run({ ...id, stem: recorded ? journal.detailStem(id) : undefined });
    if (earlier) checkReplay(id, earlier, result);
    journal.add(id, { ...result, recorded });
    if (!earlier) onRun();
  }

  // A lone run is its own median, so it is recorded the first time.
  await Promise.all(ids.map((id) => make(id, ids.length === 1)));
  await make(journal.medianRun(ids), true);
}

export function checkReplay({ cell, run }: RunId, earlier: RunResult, replay: RunResult): void {
  const [change] = changesBetween(earlier.metrics, replay.metrics);
  if (!change) return;
  throw new InputError(
    `${nameRun(cell, run)}: a replay came out differently (${describeChange(change)}), so the client has time, randomness or state that the bench cannot replace. Use --clock real.`,
  );
}
