// What a worker thread does.

import type { RunId } from '../../engine/executor.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { explainsItself, messageOf } from '../../lib/input/errors.ts';
import { runRecorded } from '../folder/detail.ts';
import { runOnClock } from '../stages/choose.ts';

export interface Task extends RunId {
  /** Asks for the run's detail, in files whose names start so. */
  stem?: string;
}

/** An error loses its class between threads, so one that explains itself is sent as text. */
export type TaskResult = { result: RunResult } | { complaint: string } | { bug: unknown };

export async function perform(task: Task): Promise<TaskResult> {
  try {
    const { cell, clock, run, stem } = task;
    return { result: await (stem ? runRecorded(task, stem) : runOnClock(cell, clock, run)) };
  } catch (error) {
    return explainsItself(error) ? { complaint: messageOf(error) } : { bug: error };
  }
}
