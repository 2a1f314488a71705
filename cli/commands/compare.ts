import type { Command } from 'commander';
import { compareFolders, type GuardOptions } from '../../tools/compare/compare.ts';
import { compareAnswer } from '../../tools/compare/words.ts';
import { collect, share } from '../arguments.ts';
import { deliver, EXIT, type FormatFlags, refuseTwoFormats } from '../output.ts';

type Flags = GuardOptions & FormatFlags & { verbose?: boolean };

export function declareFlags(command: Command): void {
  command
    .option('--threshold <share>', 'the smallest change for the worse that fails (default: 5%)', share)
    .option('--metric <name>', 'judge only this metric; repeatable', collect)
    .option('--verbose', 'add the intervals, and the rows that one screen has no room for')
    .option('--markdown', 'print Markdown, for a pull request');
}

export default async function compare(base: string, next: string, flags: Flags): Promise<number> {
  refuseTwoFormats(flags);
  const result = await compareFolders({ base, new: next }, flags);
  deliver(
    compareAnswer(result, { verbose: flags.verbose, showAll: flags.metric !== undefined }),
    flags,
    result,
  );
  return result.passed ? EXIT.fine : EXIT.failed;
}
