import type { Command } from 'commander';
import { InputError } from '../../lib/input/errors.ts';
import { codeSpan, toMarkdown } from '../../report/answer/markdown.ts';
import { compareFolders, type GuardOptions } from '../../tools/compare/compare.ts';
import { compareAnswer } from '../../tools/compare/words.ts';
import { collect, share } from '../arguments.ts';
import { EXIT, type JsonFlag, print, printJson, show, warn } from '../output.ts';

interface Flags extends GuardOptions, JsonFlag {
  markdown?: boolean;
}

export function declareFlags(command: Command): void {
  command
    .option('--threshold <share>', 'the smallest change for the worse that fails (default: 5%)', share)
    .option('--metric <name>', 'judge only this metric; repeatable', collect)
    .option('--markdown', 'print Markdown, for a pull request');
}

export default async function compare(base: string, next: string, flags: Flags): Promise<number> {
  if (flags.json && flags.markdown) throw new InputError('choose one of --json and --markdown.');
  const result = await compareFolders({ base, new: next }, flags);
  const showAll = flags.metric !== undefined;
  const answer = compareAnswer(result, String, showAll);

  for (const warning of answer.warnings ?? []) warn(warning);
  if (flags.json) printJson(result);
  else if (flags.markdown) print(toMarkdown(compareAnswer(result, codeSpan, showAll)));
  else show(answer);
  return result.passed ? EXIT.fine : EXIT.failed;
}
