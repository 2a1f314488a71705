import { byCell, type Executor, type RunId } from '../../engine/executor.ts';
import type { Journal, SavedRun } from '../folder/journal.ts';

/** Enough to keep every worker busy, while a wide sweep's other cells wait without holding memory. */
const CELLS_AT_ONCE = 250;

/**
 * An executor that saves each run in the journal as it ends, and calls `make` only for those that the journal
 * lacks. So a run that was saved before an interruption is not made again.
 */
export function savingExecutor(journal: Journal, make: (id: RunId) => Promise<SavedRun>): Executor {
  const save = async (id: RunId): Promise<void> => journal.add(id, await make(id));
  return async (ids) => {
    await forEachCell(ids, (ofCell) => Promise.all(ofCell.filter((id) => !journal.get(id)).map(save)));
    return ids.map((id) => journal.saved(id));
  };
}

/** Gives `work` the runs of one cell on one clock, with many cells under way at once. */
export async function forEachCell(ids: RunId[], work: (ofCell: RunId[]) => Promise<unknown>): Promise<void> {
  const cells = byCell(ids);
  // The lanes share one iterator, so each takes the next cell that no other has taken.
  const waiting = cells.values();
  const lane = async (): Promise<void> => {
    for (const ofCell of waiting) await work(ofCell);
  };
  await Promise.all(Array.from({ length: Math.min(cells.length, CELLS_AT_ONCE) }, lane));
}
