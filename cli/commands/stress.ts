import { join } from 'node:path';
import type { Command } from 'commander';
import { parseSetting } from '../../engine/scenario/paths.ts';
import { TROUBLE_NAMES } from '../../engine/scenario/survive.ts';
import { newFolder } from '../../runner/folder/open.ts';
import { findSource } from '../../runner/scenario/find.ts';
import { Pool } from '../../runner/suite/pool.ts';
import { STRESS_FILES, stressAnswer } from '../../tools/stress/answer.ts';
import { stressInFolder } from '../../tools/stress/folder.ts';
import { loadStressPlan } from '../../tools/stress/load.ts';
import { chooseScope, type StressChoices } from '../../tools/stress/stress.ts';
import { collect, earlierResults, type FolderFlags, wholeNumber } from '../arguments.ts';
import { deliver, EXIT, type FormatFlags, interruption, refuseTwoFormats } from '../output.ts';
import { searchProgress } from '../progress.ts';

const LARGEST_BUDGET = 200_000;

type Flags = FormatFlags & FolderFlags & StressChoices;

function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',')];
}

export function declareFlags(command: Command): void {
  command
    .option('--only <troubles>', `some of ${TROUBLE_NAMES.join(', ')}, with commas`, names)
    .option('--map <a,b>', 'draw where each arm holds, fails and stays down under two troubles', names)
    .option(
      '--budget <n>',
      'the most runs to make (default: by the size of a run)',
      wholeNumber(1, LARGEST_BUDGET),
    )
    .option('--out <dir>', 'the result folder (default: a new one under results/)')
    .option('--seed <n>', "(default: the scenario's, or 1)", wholeNumber(0))
    .option('--set <path=value>', 'change a scenario key, or replace its sweep; repeatable', collect)
    .option('--workers <n>', 'threads (default: one a core, at most 8)', wholeNumber(1, 64))
    .option('--markdown', 'print Markdown, for a pull request')
    .option('--resume', 'make only the runs that --out lacks')
    .option('--force', 'replace the files that an earlier stress test wrote in --out');
}

export default async function stress(file: string, flags: Flags): Promise<number> {
  refuseTwoFormats(flags);
  const earlier = earlierResults(flags);
  const plan = await loadStressPlan(await findSource(file), {
    seed: flags.seed,
    settings: flags.set?.map(parseSetting),
  });
  const scope = chooseScope(plan, flags);

  const dir = flags.out ?? (await newFolder('results', new Date()));
  const signal = interruption(
    `Interrupted. The runs so far are kept: repeat the command with ${flags.out ? '' : `--out ${dir} `}--resume.`,
  );
  const pool = new Pool(flags.workers);
  signal.addEventListener('abort', () => pool.close());
  const progress = searchProgress(scope.budget);
  const options = { dir, earlier, signal, onRun: progress.ran };
  const result = await stressInFolder(plan, pool.execute, scope, options).finally(() => {
    progress.stop();
    return pool.close();
  });

  deliver(stressAnswer(result, dir), flags, { ...result, out: dir, page: join(dir, STRESS_FILES.page) });
  return result.passed ? EXIT.fine : EXIT.failed;
}
