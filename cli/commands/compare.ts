import type { Command } from 'commander';
import { InputError } from '../../lib/input/errors.ts';
import { compareFolders, type GuardOptions } from '../../tools/compare/compare.ts';
import { markdownFor } from '../../tools/compare/markdown.ts';
import { type GuardWords, TABLE_HEAD, wordsFor } from '../../tools/compare/words.ts';
import { collect, share } from '../arguments.ts';
import { EXIT, type JsonFlag, paint, plain, print, printJson, TONE_COLOURS, table, warn } from '../output.ts';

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
  const words = wordsFor(result, plain, showAll);

  for (const warning of words.warnings) warn(warning);
  if (flags.json) printJson(result);
  else if (flags.markdown) print(markdownFor(result, showAll));
  else printWords(words);
  return result.passed ? EXIT.fine : EXIT.failed;
}

function printWords({ sections, verdict, tone }: GuardWords): void {
  for (const { title, lines, rows } of sections) {
    print(paint('bold', title));
    for (const line of lines) print(`  ${line}`);
    if (rows.length > 0) print(`\n${table(TABLE_HEAD, rows)}`);
    print();
  }
  print(paint(TONE_COLOURS[tone], verdict));
}
