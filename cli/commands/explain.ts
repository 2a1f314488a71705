import type { Command } from 'commander';
import { historyOf } from '../../engine/explain/history.ts';
import { explainAnswer } from '../../report/run/explain.ts';
import { findRun, type RunQuery } from '../../runner/folder/stored-run.ts';
import { stageFor } from '../../runner/stages/choose.ts';
import { collect, wholeNumber, worstOr } from '../arguments.ts';
import { type JsonFlag, printJson, show, warn } from '../output.ts';

interface Flags extends RunQuery, JsonFlag {
  job: number | 'worst';
}

export function declareFlags(command: Command): void {
  command
    .option('--arm <name>', '(default: the baseline)')
    .option('--run <n>', "(default: the baseline's median run)", wholeNumber(1))
    .option('--job <n|worst>', 'a job, counted from 1, or the slowest', worstOr(wholeNumber(1)), 'worst')
    .option('--at <path=value>', 'the sweep point (default: the first); repeatable', collect);
}

export default async function explain(dir: string, experiment: string, flags: Flags): Promise<void> {
  const stored = await findRun(dir, experiment, flags);
  const { cell, row } = stored;
  const history = await historyOf(stored, stageFor(cell, 'virtual'), flags.job);
  const answer = explainAnswer(stored, history, flags.job === 'worst');
  for (const warning of answer.warnings ?? []) warn(warning);
  const { arm, point, run, seed } = row;
  const matches = history.differences.length === 0;
  if (flags.json) printJson({ experiment, arm, point, run, seed, matches, ...history });
  else show(answer);
}
