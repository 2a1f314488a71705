import { byCell, type Executor, type RunId } from '../../engine/executor.ts';
import type { Journal } from '../folder/journal.ts';

/** Enough to keep every worker busy, while a wide sweep's other cells wait without holding memory. */
const CELLS_AT_ONCE = 250;

/**
 * The executor of a result folder. `makeMissing` is given the runs of one cell on one clock, and adds to the
 * journal those that it lacks. So a run that was saved before an interruption is not made again.
 */
export function savingExecutor(journal: Journal, makeMissing: (ids: RunId[]) => Promise<unknown>): Executor {
  return async (ids) => {
    // The lanes share one iterator, so each takes the next cell that no other has taken.
    const waiting = byCell(ids).values();
    const lane = async (): Promise<void> => {
      for (const ofCell of waiting) await makeMissing(ofCell);
    };
    await Promise.all(Array.from({ length: CELLS_AT_ONCE }, lane));
    return ids.map((id) => journal.saved(id));
  };
}
