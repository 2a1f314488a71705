// What a worker thread does.

import type { RunId } from '../../engine/executor.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { explainsItself, InputError, messageOf } from '../../lib/input/errors.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import { type Rehearse, rehearseHere } from '../clients/choice.ts';
import { stopWaitingForImports } from '../clients/fresh-import.ts';
import { runRecorded } from '../folder/detail.ts';
import { runOnClock } from '../stages/choose.ts';

/** Long runs must still be saved one by one, and shared among the threads. */
const BATCH_MS = 25;
const LOAD_PATIENCE_MS = 30_000;

export interface Task extends RunId {
  /** Asks for the run's detail, in files whose names start so. */
  stem?: string;
}

/** An error loses its class between threads, so one that explains itself is sent as text. */
export type TaskResult<T> = { result: T } | { complaint: string } | { bug: unknown };

/** Makes the first of the tasks, then as many as it has time for. */
export async function performBatch(tasks: Task[]): Promise<TaskResult<RunResult>[]> {
  const answers: TaskResult<RunResult>[] = [];
  const start = performance.now();
  for (const task of tasks) {
    answers.push(await perform(task));
    if (performance.now() - start > BATCH_MS) break;
  }
  return answers;
}

function perform(task: Task): Promise<TaskResult<RunResult>> {
  const { cell, clock, run, stem } = task;
  return answer(() => (stem ? runRecorded(task, stem) : runOnClock(cell, clock, run)));
}

export function rehearse([choice, directory]: Parameters<Rehearse>): Promise<TaskResult<void>> {
  // A worker is never out of things to wait for, so only time tells that an import is stuck.
  const patience = new RealClock();
  const overdue = patience.sleep(LOAD_PATIENCE_MS).then(() => {
    stopWaitingForImports();
    throw new InputError(
      `${choice.client} cannot be loaded: it awaits something at its top level that never comes.`,
    );
  });
  return answer(() => Promise.race([rehearseHere(choice, directory), overdue])).finally(() =>
    patience.close(),
  );
}

async function answer<T>(work: () => Promise<T>): Promise<TaskResult<T>> {
  try {
    return { result: await work() };
  } catch (error) {
    return explainsItself(error) ? { complaint: messageOf(error) } : { bug: error };
  }
}
