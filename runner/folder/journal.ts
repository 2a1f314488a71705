import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunId } from '../../engine/executor.ts';
import { medianByWall } from '../../engine/results/groups.ts';
import type { RunResult } from '../../engine/run/run.ts';

/** With `recorded`, the run's detail files are whole. */
export type SavedRun = RunResult & { recorded: boolean };

/** Every run that has finished, saved as it does, so that `--resume` repeats none. */
export class Journal {
  private readonly entries = new Map<string, SavedRun>();
  private readonly file: number;

  constructor(private readonly dir: string) {
    mkdirSync(dir, { recursive: true });
    this.file = openSync(join(dir, 'journal.jsonl'), 'a+');
    for (const line of readFileSync(this.file, 'utf8').split('\n')) {
      try {
        this.entries.set(...(JSON.parse(line) as [string, SavedRun]));
      } catch {
        // A crash or a full disk cut this line short, so its run is made again.
      }
    }
  }

  get(id: RunId): SavedRun | undefined {
    return this.entries.get(keyOf(id));
  }

  /** For a run that is known to have finished. */
  saved(id: RunId): SavedRun {
    return this.get(id) as SavedRun;
  }

  /**
   * Of the finished runs of one cell: the one whose detail goes into the tables. It is the baseline's median
   * run, so that every arm of a sweep point is shown meeting the same arrivals and faults.
   */
  recordedRun(ids: RunId[]): RunId {
    const ofBaseline = (id: RunId): SavedRun | undefined =>
      this.get({ ...id, cell: { ...id.cell, armName: id.cell.baseline } });
    // A slow baseline may have been left out of the real runs.
    return ids.every(ofBaseline) ? medianByWall(ids, (id) => ofBaseline(id)?.metrics) : this.medianRun(ids);
  }

  medianRun(ids: RunId[]): RunId {
    return medianByWall(ids, (id) => this.saved(id).metrics);
  }

  add(id: RunId, entry: SavedRun): void {
    // The line break comes first, so that a line which was cut short cannot swallow this one.
    appendFileSync(this.file, `\n${JSON.stringify([keyOf(id), entry])}`);
    this.entries.set(keyOf(id), entry);
  }

  /** How the names of the run's detail files start. */
  detailStem(id: RunId): string {
    return join(this.dir, createHash('sha256').update(keyOf(id)).digest('hex').slice(0, 24));
  }

  close(): void {
    closeSync(this.file);
  }
}

function keyOf({ cell, clock, run }: RunId): string {
  return JSON.stringify([cell.experiment, cell.point, cell.armName, clock, run]);
}
