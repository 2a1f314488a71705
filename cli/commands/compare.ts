import { compareFolders, type GuardOptions } from '../../guard/compare.ts';
import { markdownFor } from '../../guard/markdown.ts';
import { TABLE_HEAD, wordsFor } from '../../guard/words.ts';
import { InputError } from '../../lib/input/errors.ts';
import { EXIT, type JsonFlag, paint, plain, print, printJson, table, warn } from '../output.ts';

interface Flags extends GuardOptions, JsonFlag {
  markdown?: boolean;
}

export async function compare(base: string, next: string, flags: Flags): Promise<void> {
  if (flags.json && flags.markdown) throw new InputError('choose one of --json and --markdown.');
  const result = await compareFolders({ base, new: next }, flags);
  const showAll = flags.metric !== undefined;
  const { sections, warnings, verdict } = wordsFor(result, plain, showAll);
  process.exitCode = result.passed ? EXIT.fine : EXIT.failed;

  for (const warning of warnings) warn(warning);
  if (flags.json) return printJson(result);
  if (flags.markdown) return print(markdownFor(result, showAll));
  for (const { title, lines, rows } of sections) {
    print(paint('bold', title));
    for (const line of lines) print(`  ${line}`);
    if (rows.length > 0) print(`\n${table(TABLE_HEAD, rows)}`);
    print();
  }
  print(paint(result.passed ? 'green' : 'red', verdict));
}
