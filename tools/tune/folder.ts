import { join } from 'node:path';
import type { Executor } from '../../engine/executor.ts';
import { writeWhole } from '../../runner/folder/files.ts';
import { inResumableFolder, type ResumableOptions } from '../../runner/folder/resumable.ts';
import { bestScenario } from './best-scenario.ts';
import { candidatesTable } from './candidates-table.ts';
import type { Problem } from './problem.ts';
import { type Tuning, tune } from './tune.ts';

export const FILES = { best: 'best.yaml', candidates: 'candidates.csv', page: 'index.html' };

export function tuneInFolder(
  problem: Problem,
  execute: Executor,
  options: ResumableOptions & { budget: number },
): Promise<Tuning> {
  const { dir, budget, signal } = options;
  // The ranges, the objective and the budget only choose among runs, so a resumed search may change them.
  const record = { scenario: problem.own.resolved, inputs: problem.own.inputs };
  const contents = { noun: 'search', recordFile: 'search.json', record, files: Object.values(FILES) };
  return inResumableFolder(contents, execute, options, async (saving) => {
    const tuning = await tune(problem, saving, budget, signal);
    const { pageOf } = await import('./page.ts');
    if (tuning.best) await writeWhole(join(dir, FILES.best), bestScenario(problem, tuning.result, dir));
    await writeWhole(join(dir, FILES.candidates), candidatesTable(problem, tuning));
    await writeWhole(join(dir, FILES.page), await pageOf(problem, tuning));
    return tuning;
  });
}
