import type { RunId } from '../../engine/executor.ts';
import { nameRun } from '../../engine/run/run.ts';
import { InputError } from '../../lib/input/errors.ts';
import { changesBetween, describeChange } from '../../lib/results/differences.ts';
import type { Journal } from '../folder/journal.ts';
import { medianRun } from '../folder/publish.ts';
import type { Pool } from './pool.ts';

/** Makes the runs that the journal lacks, then each group's median run once more, for its detail. */
export async function makeVirtualRuns(
  groups: RunId[][],
  pool: Pool,
  journal: Journal,
  onRun: () => void,
): Promise<void> {
  async function make(id: RunId, recorded: boolean): Promise<void> {
    const earlier = journal.get(id);
    if (earlier && (earlier.recorded || !recorded)) return;
    const result = await pool.run({ ...id, stem: recorded ? journal.detailStem(id) : undefined });
    const [change] = earlier ? changesBetween(earlier.metrics, result.metrics) : [];
    if (change) {
      throw new InputError(
        `${nameRun(id.cell, id.run)}: a replay came out differently (${describeChange(change)}), so the client has time, randomness or state that the bench cannot replace. Use --clock real.`,
      );
    }
    journal.add(id, { ...result, recorded });
    if (!earlier) onRun();
  }

  await Promise.all(
    groups.map(async (ids) => {
      await Promise.all(ids.map((id) => make(id, ids.length === 1)));
      await make(medianRun(journal, ids), true);
    }),
  );
}
