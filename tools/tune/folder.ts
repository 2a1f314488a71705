// A search's folder. A search is the same every time, so `--resume` repeats it with the saved runs.

import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Executor } from '../../engine/executor.ts';
import { changesBetween, describeChange } from '../../engine/results/differences.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { InputError } from '../../lib/input/errors.ts';
import { writeWhole } from '../../runner/folder/files.ts';
import { Journal } from '../../runner/folder/journal.ts';
import { lock } from '../../runner/folder/lock.ts';
import type { Earlier } from '../../runner/folder/open.ts';
import { PACKAGE } from '../../runner/package.ts';
import { bestScenario } from './best-scenario.ts';
import { candidatesTable } from './candidates-table.ts';
import type { Problem } from './problem.ts';
import { type Tuning, tune } from './tune.ts';

const WORK_FOLDER = '.tidegauge';
/** What was searched, which also marks the folder as a search's. */
const RECORD = 'search.json';
export const FILES = { best: 'best.yaml', candidates: 'candidates.csv', page: 'index.html' };

interface FolderOptions {
  dir: string;
  earlier: Earlier;
  budget: number;
  signal?: AbortSignal;
  onRun?(): void;
}

export async function tuneInFolder(
  problem: Problem,
  execute: Executor,
  options: FolderOptions,
): Promise<Tuning> {
  const { dir, budget, signal } = options;
  const stats = await stat(dir).catch(() => undefined);
  if (stats && !stats.isDirectory()) throw new InputError(`${dir} is a file, not a folder for results.`);
  const release = await lock(join(dir, WORK_FOLDER));
  try {
    const runsDir = join(dir, WORK_FOLDER, 'runs');
    await claim(runsDir, recordOf(problem), options);
    const journal = new Journal(runsDir);
    const tuning = await tune(problem, saving(execute, journal, options), budget, signal).finally(() =>
      journal.close(),
    );
    const { pageOf } = await import('./page.ts');
    if (tuning.best) await writeWhole(join(dir, FILES.best), bestScenario(problem, tuning.result, dir));
    await writeWhole(join(dir, FILES.candidates), candidatesTable(problem, tuning));
    await writeWhole(join(dir, FILES.page), await pageOf(problem, tuning));
    return tuning;
  } finally {
    await release();
  }
}

/** All that a saved run depends on. The ranges, the objective and the budget only choose among runs. */
function recordOf({ own }: Problem): object {
  return { version: PACKAGE.version, scenario: own.resolved, inputs: own.inputs };
}

async function claim(runsDir: string, record: object, { dir, earlier }: FolderOptions): Promise<void> {
  const names = (await readdir(dir)).filter((name) => name !== WORK_FOLDER);
  if (names.length > 0 && earlier === 'refuse') {
    throw new InputError(
      `${dir} already has files in it. Name another folder, or add --resume to finish its search or --force to replace it.`,
    );
  }
  const isOurs = names.includes(RECORD);
  const foreign = Object.values(FILES).find((name) => !isOurs && names.includes(name));
  if (foreign)
    throw new InputError(
      `${join(dir, foreign)} is in the way, and no search wrote it. Move it, or name another folder.`,
    );
  if (earlier === 'resume' && names.length > 0) {
    const saved = await readFile(join(dir, RECORD), 'utf8')
      .then(JSON.parse)
      .catch(() => {
        throw new InputError(`${dir} has no search to resume: its ${RECORD} is missing or damaged.`);
      });
    const changes = changesBetween(saved, record).slice(0, 10).map(describeChange);
    if (changes.length > 0)
      throw new InputError(
        `${dir} cannot be resumed, because its search was different:\n  ${changes.join('\n  ')}`,
      );
  } else await rm(runsDir, { recursive: true, force: true });
  await Promise.all(Object.values(FILES).map((name) => rm(join(dir, name), { force: true })));
  await writeWhole(join(dir, RECORD), `${JSON.stringify(record, null, 2)}\n`);
}

function saving(execute: Executor, journal: Journal, { signal, onRun }: FolderOptions): Executor {
  return (runs) =>
    Promise.all(
      runs.map(async (id) => {
        if (!journal.get(id)) {
          // Ctrl-C ends the threads, which must not be taken for a fault of the candidate's.
          const [result] = await execute([id]).finally(() => signal?.throwIfAborted());
          journal.add(id, { ...(result as RunResult), recorded: false });
        }
        onRun?.();
        return journal.get(id) as RunResult;
      }),
    );
}
