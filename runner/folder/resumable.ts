// The folder of a command that chooses its own runs, as a search does. It chooses the same ones every time,
// so `--resume` repeats it from the start, and the runs that were saved cost nothing.

import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Executor } from '../../engine/executor.ts';
import { changesBetween, describeChange } from '../../engine/results/differences.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { InputError } from '../../lib/input/errors.ts';
import { PACKAGE } from '../package.ts';
import { savingExecutor } from '../suite/saving-executor.ts';
import { writeWhole } from './files.ts';
import { Journal } from './journal.ts';
import { cannotResume, type Earlier, lockFolder, WORK_FOLDER } from './open.ts';

/** What a command keeps in its folder. */
export interface FolderContents {
  /** What messages call the command's work, such as "search". */
  noun: string;
  /** The file that holds `record`, and so marks the folder as this command's. */
  recordFile: string;
  /** All that a saved run depends on, apart from our version and the cell's arm name and point. */
  record: object;
  /** The files that the work may write. Earlier ones are removed before it starts. */
  files: string[];
}

export interface ResumableOptions {
  dir: string;
  earlier: Earlier;
  signal?: AbortSignal;
  /** Called for each run that is asked for, whether it is made or was saved. */
  onRun?(): void;
}

/** Holds the folder while `work` makes its runs with the executor that it is given, and writes its files. */
export async function inResumableFolder<T>(
  contents: FolderContents,
  execute: Executor,
  options: ResumableOptions,
  work: (execute: Executor) => Promise<T>,
): Promise<T> {
  const { dir, signal, onRun } = options;
  const { runsDir, release } = await lockFolder(dir);
  try {
    await claim(runsDir, contents, options);
    const journal = new Journal(runsDir);
    const saving = savingExecutor(journal, async (id) => {
      // Ctrl-C ends the threads, which must not be taken for a fault of the run's.
      const [result] = await execute([id]).finally(() => signal?.throwIfAborted());
      onRun?.();
      return { ...(result as RunResult), recorded: false };
    });
    return await work((ids) => {
      for (const id of ids) if (journal.get(id)) onRun?.();
      return saving(ids);
    }).finally(() => journal.close());
  } finally {
    await release();
  }
}

async function claim(
  runsDir: string,
  contents: FolderContents,
  { dir, earlier }: ResumableOptions,
): Promise<void> {
  const { noun, recordFile, files } = contents;
  const record = { version: PACKAGE.version, ...contents.record };
  const names = (await readdir(dir)).filter((name) => name !== WORK_FOLDER);
  if (names.length > 0 && earlier === 'refuse') {
    throw new InputError(
      `${dir} already has files in it. Name another folder, or add --resume to finish its ${noun} or --force to replace it.`,
    );
  }
  const foreign = !names.includes(recordFile) && files.find((name) => names.includes(name));
  if (foreign)
    throw new InputError(
      `${join(dir, foreign)} is in the way, and no ${noun} wrote it. Move it, or name another folder.`,
    );
  if (earlier === 'resume' && names.length > 0) {
    const saved = await readFile(join(dir, recordFile), 'utf8')
      .then(JSON.parse)
      .catch(() => {
        throw new InputError(`${dir} has no ${noun} to resume: its ${recordFile} is missing or damaged.`);
      });
    const changes = changesBetween(saved, record).map(describeChange);
    if (changes.length > 0) throw cannotResume(dir, noun, changes);
  } else await rm(runsDir, { recursive: true, force: true });
  await Promise.all(files.map((name) => rm(join(dir, name), { force: true })));
  await writeWhole(join(dir, recordFile), `${JSON.stringify(record, null, 2)}\n`);
}
