import { setImmediate } from 'node:timers/promises';
import { CommanderError } from 'commander';
import { explainsItself, messageOf, suggest } from '../lib/input/errors.ts';
import { EXIT, Interrupted, note, writeResult } from './output.ts';
import { program } from './program.ts';

// A reader that has seen enough, such as `head`, must not stop a run from being saved.
process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = report(error);
});
// What a user's scenario or client logs is not a result, and would spoil --json.
process.stdout.write = process.stderr.write.bind(process.stderr);

// Commander names a valid flag or command only when the typed one is very close to it.
for (const command of [program, ...program.commands]) {
  const flags = command.options.flatMap((option) => option.long ?? []);
  const commands = command.commands.map((each) => each.name());
  command.configureOutput({
    writeOut: writeResult,
    outputError(message) {
      const [, kind, typed = ''] = /^error: unknown (option|command) '(.*)'\n$/.exec(message) ?? [];
      note(message.trim() + (kind ? `.${suggest(typed, kind === 'option' ? flags : commands)}` : ''));
    },
  });
}

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

// A user's client module may have left timers or sockets open.
await new Promise<void>((flushed) => writeResult('', flushed));
await new Promise((flushed) => process.stderr.write('', flushed));
// A failed write reports itself a turn later.
await setImmediate();
process.exit();

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.badInput;
  if (error instanceof Interrupted) {
    note(error.message);
    return EXIT.interrupted;
  }
  note(`error: ${explainsItself(error) ? messageOf(error) : (Object(error).stack ?? error)}`);
  return EXIT.badInput;
}
