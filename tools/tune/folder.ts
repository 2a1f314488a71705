import { join } from 'node:path';
import type { Executor } from '../../engine/executor.ts';
import { writeWhole } from '../../runner/folder/files.ts';
import { inResumableFolder, type ResumableOptions } from '../../runner/folder/resumable.ts';
import { FILES } from './answer.ts';
import { bestScenario } from './best-scenario.ts';
import { candidatesTable } from './candidates-table.ts';
import type { Problem } from './problem.ts';
import { type Tuning, tune } from './tune.ts';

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
    const { tunePage } = await import('./page.ts');
    const files = {
      ...(tuning.best && { [FILES.best]: bestScenario(problem, tuning.result, dir) }),
      [FILES.candidates]: candidatesTable(problem, tuning),
    };
    for (const [name, text] of Object.entries(files)) await writeWhole(join(dir, name), text);
    await writeWhole(join(dir, FILES.page), await tunePage(problem, tuning, files));
    return tuning;
  });
}
