import { join } from 'node:path';
import type { Command } from 'commander';
import { parseSetting } from '../../engine/scenario/paths.ts';
import { newFolder } from '../../runner/folder/open.ts';
import { findSource } from '../../runner/scenario/find.ts';
import { Pool } from '../../runner/suite/pool.ts';
import { describeVary, FILES, tuneAnswer } from '../../tools/tune/answer.ts';
import { tuneInFolder } from '../../tools/tune/folder.ts';
import { loadProblem } from '../../tools/tune/load.ts';
import { budgetFor } from '../../tools/tune/tune.ts';
import { collect, earlierResults, type FolderFlags, wholeNumber } from '../arguments.ts';
import { deliver, EXIT, type FormatFlags, interruption, note, refuseTwoFormats } from '../output.ts';
import { searchProgress } from '../progress.ts';

const LARGEST_BUDGET = 200_000;

interface Flags extends FormatFlags, FolderFlags {
  budget?: number;
}

export function declareFlags(command: Command): void {
  command
    .option(
      '--budget <n>',
      'the most runs to make (default: under a minute of them)',
      wholeNumber(1, LARGEST_BUDGET),
    )
    .option('--out <dir>', 'the result folder (default: a new one under results/)')
    .option('--seed <n>', "(default: the scenario's, or 1)", wholeNumber(0))
    .option('--set <path=value>', 'change a scenario key, or replace its sweep; repeatable', collect)
    .option('--workers <n>', 'threads (default: one a core, at most 8)', wholeNumber(1, 64))
    .option('--markdown', 'print Markdown, for a pull request')
    .option('--resume', 'make only the runs that --out lacks')
    .option('--force', 'replace the files that an earlier search wrote in --out');
}

export default async function tune(file: string, flags: Flags): Promise<number> {
  refuseTwoFormats(flags);
  const earlier = earlierResults(flags);
  const problem = await loadProblem(await findSource(file), {
    seed: flags.seed,
    settings: flags.set?.map(parseSetting),
  });
  const budget = budgetFor(problem, flags.budget);
  if (problem.isVaryChosen)
    note(['The scenario has no vary, so these are searched:', ...describeVary(problem)].join('\n  '));

  const dir = flags.out ?? (await newFolder('results', new Date()));
  const signal = interruption(
    `Interrupted. The best so far is kept: repeat the command with ${flags.out ? '' : `--out ${dir} `}--resume.`,
  );
  const pool = new Pool(flags.workers);
  signal.addEventListener('abort', () => pool.close());
  const progress = searchProgress(budget);
  const { result } = await tuneInFolder(problem, pool.execute, {
    dir,
    earlier,
    budget,
    signal,
    onRun: progress.ran,
  }).finally(() => {
    progress.stop();
    return pool.close();
  });

  deliver(tuneAnswer(result, dir), flags, { ...result, out: dir, page: join(dir, FILES.page) });
  signal.throwIfAborted();
  return result.feasible ? EXIT.fine : EXIT.failed;
}
