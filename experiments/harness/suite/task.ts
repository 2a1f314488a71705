// What a worker thread does.

import { explainsItself, messageOf } from '../../../lib/input/errors.ts';
import { runRecorded } from '../folder/detail.ts';
import type { RunId } from '../folder/journal.ts';
import { type RunResult, runOnce } from '../run/run.ts';

export interface Task extends RunId {
  /** Asks for the run's detail, in files whose names start so. */
  stem?: string;
}

/** An error loses its class between threads, so one that explains itself is sent as text. */
export type Answer = { result: RunResult } | { complaint: string } | { bug: unknown };

export async function perform(task: Task): Promise<Answer> {
  try {
    const { cell, clock, run, stem } = task;
    return { result: await (stem ? runRecorded(task, stem) : runOnce(cell, clock, run)) };
  } catch (error) {
    return explainsItself(error) ? { complaint: messageOf(error) } : { bug: error };
  }
}
